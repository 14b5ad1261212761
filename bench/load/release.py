"""The source of the first release, taken from this repository's history."""

import atexit
import compileall
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

VERSION, COMMIT = "0.1.0", "0e7cfaa"
REPOSITORY = Path(__file__).parents[2]


@cache
def source(commit=COMMIT):
    """Its `src`, which lasts until this process ends. It runs on the libraries installed here."""
    folder = Path(tempfile.mkdtemp(prefix="poker-release-"))
    atexit.register(shutil.rmtree, folder)
    try:
        archive = subprocess.run(
            ["git", "-C", REPOSITORY, "archive", commit, "src", "static"],
            capture_output=True,
            check=True,
        )
    except (FileNotFoundError, subprocess.CalledProcessError):
        sys.exit(
            f"Release {VERSION} is commit {commit}, which git cannot find here. Use a full clone "
            "(`git fetch --unshallow`), or name the other servers with --against."
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    compile_source(folder / "src")
    return folder / "src"


def compile_source(folder):
    """A server that compiles as it starts has freed memory to spare, and seems to grow less."""
    compileall.compile_dir(folder, quiet=1)
