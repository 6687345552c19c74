"""The real programs that the tests run, installed where the machine lacks them."""

import asyncio
import hashlib
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from tests.sharing import TIMEOUT, locked

CACHE = user_cache_path("streamer") / "programs"

CONDA_FORGE = {
    "java": ["openjdk 17.*", "maven"],
    "javac": ["openjdk 17.*", "maven"],
    "keytool": ["openjdk 17.*", "maven"],
    "mvn": ["openjdk 17.*", "maven"],
    "docker-compose": ["docker-compose"],
    "firefox": ["firefox", "geckodriver"],
    "geckodriver": ["firefox", "geckodriver"],
    "kustomize": ["kustomize"],
}
DEBIAN = {"chromium": "chromium", "kcat": "kcat"}
# Only unpacked, because installing one would start its daemon.
DEBIAN_SERVERS = {"prometheus": "prometheus", "promtool": "prometheus"}


def installing(installer):
    """Lets one process at a time use the installer.

    Look for the program inside the lock too, since it appears before all its files are in place.
    """
    return locked(CACHE / f"{installer}.lock")


@cache
def program(name):
    if name in DEBIAN:
        with installing("apt"):
            if not shutil.which(name):
                _install_debian(DEBIAN[name])
    if name in ("firefox", "geckodriver"):
        # Those on the path may be old, or snaps. conda-forge's need libraries that Chromium brings.
        program("chromium")
    elif (found := shutil.which(name)) and (name != "java" or _runs_kafka(found)):
        return found
    if name in DEBIAN_SERVERS:
        with installing("apt"):
            return str(_unpack_debian(DEBIAN_SERVERS[name]) / "usr" / "bin" / name)
    prefix = CACHE / CONDA_FORGE[name][0].split()[0]
    with installing("conda"):
        if not (prefix / "bin" / name).exists():
            # Playwright may already be running an event loop in this thread.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _install_conda(CONDA_FORGE[name], prefix)).result()
    return str(prefix / "bin" / name)


def cache_for(name, source):
    """A place for what is made from a file, which changes when that file does."""
    return CACHE / f"{name}-{hashlib.sha256(source.read_bytes()).hexdigest()[:8]}"


def maven_jars(name, pom):
    """The folder of the jars that a pom.xml lists."""
    jars, maven = cache_for(name, pom), program("mvn")
    environment = os.environ | {"JAVA_HOME": str(Path(program("java")).resolve().parents[1])}
    with installing("maven"), TemporaryDirectory(dir=CACHE) as scratch:
        if not jars.exists():
            fetch = ["dependency:copy-dependencies", f"-DoutputDirectory={scratch}/jars"]
            subprocess.run([maven, "-q", "-B", "-f", pom, *fetch], check=True, env=environment)
            Path(scratch, "jars").rename(jars)
    return jars


def _runs_kafka(java):
    version = subprocess.run([java, "--version"], capture_output=True, text=True).stdout.split()
    return len(version) > 1 and int(version[1].split(".")[0]) >= 17


def _apt_as_root(*arguments):
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "-qq"]
    apt += ["-o", f"DPkg::Lock::Timeout={TIMEOUT}"]
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run([*apt, *arguments], check=True, env=environment)


def _install_debian(package):
    _apt_as_root("update")
    _apt_as_root("install", "-y", "--no-install-recommends", package)


def _unpack_debian(package):
    if not (CACHE / package).exists():
        _apt_as_root("update")
        with TemporaryDirectory(dir=CACHE) as scratch:
            subprocess.run(["apt-get", "-qq", "download", package], check=True, cwd=scratch)
            [archive] = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg-deb", "--extract", archive, f"{scratch}/files"], check=True)
            Path(scratch, "files").rename(CACHE / package)
    return CACHE / package


async def _install_conda(specs, prefix):
    import rattler

    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=virtual)
    await rattler.install(records, prefix, show_progress=False)
