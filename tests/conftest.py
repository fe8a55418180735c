import os

import pytest

from conjsplit import Splitter
from tests.helpers import CASES, conjsplit

os.environ["OMP_NUM_THREADS"] = "1"  # tiny networks crawl when threads compete for cores


@pytest.fixture(scope="session")
def splitter():
    return Splitter(device="cpu")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The cases, a sentence a line."""
    path = tmp_path_factory.mktemp("corpus") / "cases.txt"
    path.write_text("".join(case["text"] + "\n" for case in CASES), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def finished(corpus, tmp_path_factory):
    """An unbroken run of that corpus. Tests that change it take a copy."""
    output = tmp_path_factory.mktemp("finished") / "out"
    conjsplit("run", corpus, "--lines", "--output", output, "--shard-bytes", 1500, "--workers", 2)
    return output
