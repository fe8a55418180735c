import json
import os
import pty
import subprocess

import pytest

from tests.helpers import BIN, conjsplit

BEES = "Bees make honey and wax."


def test_a_pipe_gets_the_asserted_sentences():
    result = conjsplit("split", f"{BEES} We want tea or jam.")
    assert result.stdout == "Bees make honey.\nBees make wax.\nWe want tea or jam.\n"


def test_lines_give_one_object_each():
    lines = [BEES, "", "One. Two\u2028three.", "  "]
    result = conjsplit(
        "split", "-", "--lines", "--format", "jsonl", input="\ufeff" + "\r\n".join(lines) + "\n"
    )
    objects = [json.loads(line) for line in result.stdout.splitlines()]
    assert [item["text"] for item in objects] == lines
    assert objects[0]["coordinations"][0]["coordinator"] == {"start": 16, "end": 19, "text": "and"}


def test_offsets_run_through_a_whole_file(tmp_path):
    text = f"Café\r\n\r\n\r\n{BEES} It rained.\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    result = conjsplit("split", "--file", tmp_path / "a.txt", "--format", "jsonl")
    objects = [json.loads(line) for line in result.stdout.splitlines()]
    assert [text[item["start"] : item["end"]] for item in objects] == ["Café", BEES, "It rained."]


def test_a_terminal_gets_colours_and_reasons_but_no_escapes_from_the_text():
    ours, theirs = pty.openpty()
    text = "Entries cost between 10 and 15 euros. Look \x1b[2J here."
    subprocess.run(
        [BIN / "conjsplit", "split", text],
        stdout=theirs,
        check=True,
        env={**os.environ, "NO_COLOR": ""},
    )
    shown = os.read(ours, 10_000).decode()
    assert "\x1b[36m10\x1b[0m" in shown and "whole, range" in shown and "\x1b[2J" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing.txt --output out", "no input file at missing.txt"),
        ("run a.txt --output a.txt/out", "Cannot use"),
        ("run a.txt --output out --model .", "is damaged"),
        ("run a.txt --output out --encoding klingon", "no text encoding"),
        ("run a.txt --output out --text-field body", "--input-format"),
        ("run a.txt --output out --min-confidense 1", "--min-confidense"),
        ("split --file missing.txt", "No such file"),
        ("export . --to lines", "no finished run"),
        ("evaluate a.txt", "CoNLL-U"),
    ],
)
def test_faults_get_one_line(tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text(BEES)
    result = conjsplit(*arguments.split(), check=False, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and message in line
