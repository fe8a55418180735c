"""A sparse, shallow git fetch of one commit."""

import os
import subprocess
from pathlib import Path

from conjsplit.errors import ConjsplitError
from conjsplit.treebanks.catalog import Dataset


def fetch(dataset: Dataset, folder: Path) -> None:
    """Check out only the dataset's patterns, into an empty folder."""
    commands = [
        ["init", "--quiet"],
        ["remote", "add", "origin", dataset.repository],
        ["sparse-checkout", "set", "--no-cone", *dataset.patterns],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", dataset.commit],
        ["checkout", "--quiet", dataset.commit],
    ]
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    for command in commands:
        try:
            subprocess.run(
                ["git", *command], cwd=folder, env=environment, check=True, capture_output=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", b"git is not installed").decode(errors="replace")
            raise ConjsplitError(
                f"Cannot fetch {dataset.repository}: {' '.join(cause.split())} "
                "Check the network, or name a folder that holds the data with --data-dir."
            ) from error
