"""Runs the docs' `console` and `pycon` examples, page by page and in order. "..." matches anything."""

import doctest
import os
import re
import shutil
import subprocess

import pytest

from conjsplit.splitting.decisions import REASONS
from tests.helpers import BIN, ROOT, texts

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"(?ms)^```(console|pycon)\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "tasks").mkdir()
    shutil.copy(ROOT / "tasks/sample.txt", tmp_path / "tasks")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for kind, block in examples(page):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
            continue
        for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            output = subprocess.run(command, shell=True, check=True, **options).stdout
            assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output


def test_each_decision_and_reason_has_its_example(splitter):
    page = (ROOT / "docs/splitting.md").read_text(encoding="utf-8")
    table = re.findall(r"(?m)^\| `(\w+)` \|(.*?)\|(.*)\|$", page)
    assert {name for name, _, _ in table} == {*REASONS, "split", "paired", "alternatives", "whole"}
    for name, example, result in table:
        for sentence in splitter.split(example):
            assert name in {x for c in sentence.coordinations for x in (c.decision, c.reason)}, (
                example
            )
            if result.startswith(" Asserted: "):
                assert texts(sentence) == result.strip().removeprefix("Asserted: ").split(" / ")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = (page.parent / path if path else page).read_text(encoding="utf-8")
        headings = [
            title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", target)
        ]
        assert not anchor or anchor in headings, (path, anchor)
