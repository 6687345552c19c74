"""The command line that all trainers share: `python -m training.MODEL DATA`.

A trainer asks its `TrainingJob` for every path that it reads or writes. So it cannot learn from
data, or ship a file, that the manifest does not list for its model.
"""

import subprocess
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from training.manifest import ROOT, sha256, shipped_models, training_files


@dataclass(frozen=True)
class TrainingJob:
    model: str
    arguments: Namespace

    def input(self, name: str) -> Path:
        """Finds a file in the data folder, and checks it against the manifest."""
        checksums = training_files(self.model)
        if name not in checksums:
            sys.exit(f"training/manifest.toml does not say that {self.model} learns from {name}.")
        path = Path(self.arguments.data, name)
        if not path.is_file():
            sys.exit(f"{path} is missing. training/manifest.toml says where it comes from.")
        if sha256(path) != checksums[name]:
            difference = f"{path} differs from the file that the shipped model learned from."
            if not self.arguments.own_data:
                sys.exit(f"{difference} To train on it all the same, add --own-data.")
            print(difference, file=sys.stderr)
        return path

    def output(self, name: str) -> Path:
        """Says where to write the shipped file of this name: in place, or under --output."""
        paths = {Path(each).name: each for each in shipped_models()[self.model].files}
        if name not in paths:
            sys.exit(f"training/manifest.toml does not say that {self.model} writes {name}.")
        path = Path(self.arguments.output, paths[name])
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def read_command(model: str, parser: ArgumentParser) -> TrainingJob:
    """Parses the shared arguments, and any that the trainer has added to the parser."""
    parser.prog = f"python -m training.{model}"
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder of data sets.")
    parser.add_argument(
        "--output",
        type=Path,
        default=ROOT,
        metavar="FOLDER",
        help="Write under this folder. Default: the repository, over the shipped files.",
    )
    parser.add_argument(
        "--own-data", action="store_true", help="Accept files whose checksums differ."
    )
    return TrainingJob(model, parser.parse_args())


def run_streamer(*arguments: str | Path) -> None:
    """Runs a `streamer` command. If it fails, the trainer ends with the same status."""
    if status := subprocess.run([sys.executable, "-m", "consumers", *arguments]).returncode:
        sys.exit(status)
