"""How many splitting cases a model gets exactly right, from plain text."""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

from conjsplit import Sentence, Splitter

Case = dict[str, Any]


class Verdict(NamedTuple):
    sentence: Sentence
    right: bool
    false_assertion: bool


def _texts(sentence: Sentence, asserted: bool) -> set[str]:
    return {split.text for split in sentence.splits if split.asserted == asserted}


def is_right(case: Case, sentence: Sentence) -> bool:
    asserted, others = _texts(sentence, True), _texts(sentence, False)
    if case.get("whole_is_acceptable") and asserted == {case["text"]} and not others:
        return True
    return (asserted, others) == (set(case["asserted"]), set(case["unasserted"]))


def judge(cases: list[Case], splitter: Splitter) -> list[Verdict]:
    """An assertion counts as false unless the case lists it, or it is the sentence itself."""
    verdicts = []
    sentences = splitter.split([case["text"] for case in cases], lines=True)
    for case, sentence in zip(cases, sentences, strict=True):
        is_false = bool(_texts(sentence, True) - {*case["asserted"], case["text"]})
        verdicts.append(Verdict(sentence, is_right(case, sentence), is_false))
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="?", default=Path("tests/data/cases.jsonl"))
    parser.add_argument("--model", default="accurate")
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.cases.read_text(encoding="utf-8").splitlines()]
    verdicts = judge(cases, Splitter(args.model))
    for sentence, _, is_false in (verdict for verdict in verdicts if not verdict.right):
        notes = [(c.reason or c.decision, c.confidence) for c in sentence.coordinations]
        print("FALSE" if is_false else "miss ", [split.text for split in sentence.splits], notes)
    right = sum(verdict.right for verdict in verdicts) / len(cases)
    false = sum(verdict.false_assertion for verdict in verdicts) / len(cases)
    print(f"{len(cases)} cases: {right:.1%} exactly right, {false:.1%} with a false assertion")


if __name__ == "__main__":
    main()
