"""The real programs that the tests run, installed where the machine lacks them."""

import asyncio
import os
import shutil
import subprocess
from functools import cache

from platformdirs import user_cache_path

CACHE = user_cache_path("streamer") / "programs"

CONDA_FORGE = {
    "java": ["openjdk 17.*", "maven"],
    "keytool": ["openjdk 17.*", "maven"],
    "mvn": ["openjdk 17.*", "maven"],
}
DEBIAN = {"kcat": "kcat"}


@cache
def program(name):
    if name in DEBIAN and not shutil.which(name):
        _install_debian(DEBIAN[name])
    if (found := shutil.which(name)) and (name != "java" or _runs_kafka(found)):
        return found
    prefix = CACHE / CONDA_FORGE[name][0].split()[0]
    if not (prefix / "bin" / name).exists():
        asyncio.run(_install_conda(CONDA_FORGE[name], prefix))
    return str(prefix / "bin" / name)


def _runs_kafka(java):
    version = subprocess.run([java, "--version"], capture_output=True, text=True).stdout.split()
    return len(version) > 1 and int(version[1].split(".")[0]) >= 17


def _install_debian(package):
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "-qq"]
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run([*apt, "update"], check=True)
    install = ["install", "-y", "--no-install-recommends", package]
    subprocess.run([*apt, *install], check=True, env=environment)


async def _install_conda(specs, prefix):
    import rattler

    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=virtual)
    await rattler.install(records, prefix, show_progress=False)
