"""Does splitting help an extractor? textacy's subject-verb-object triples on CaRB.

Scored by token overlap as Bhardwaj et al. (2019) do: for recall, each gold tuple takes its best
prediction; for precision, predictions and gold tuples are matched one to one, best first. One
unsplit prediction can thus recall several gold tuples, so recall matched one to one is given too.
"""

import argparse
from collections import Counter, defaultdict
from itertools import compress
from pathlib import Path
from typing import Any

from conjsplit import Splitter

Triple = tuple[tuple[str, ...], ...]  # the words of subject, relation and the other arguments


def read_gold(path: Path) -> dict[str, list[Triple]]:
    gold = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, relation, *arguments = line.split("\t")
        arguments = [a for a in arguments if not a.startswith("C: ")]  # that marks context
        subject, *others = arguments or [""]
        slots = (subject, relation, " ".join(others))
        gold[sentence].append(tuple(tuple(slot.lower().split()) for slot in slots))
    return gold


def extract(documents: list[Any], whole_phrases: bool) -> list[Triple]:
    """textacy gives head words. With `whole_phrases`, each argument takes its dependents too."""
    from textacy.extract import subject_verb_object_triples

    def words(tokens: list[Any], widen: bool) -> tuple[str, ...]:
        chosen = {t for token in tokens for t in (token.subtree if widen else [token])}
        return tuple(token.lower_ for token in sorted(chosen))

    triples = {
        (words(subject, whole_phrases), words(verb, False), words(target, whole_phrases))
        for doc in documents
        for subject, verb, target in subject_verb_object_triples(doc)
    }
    return sorted(triples)


def overlap(found: Triple, gold: Triple) -> tuple[float, float]:
    """Precision and recall of one pair; nothing unless the relations share a word."""
    shared = [(Counter(a) & Counter(b)).total() for a, b in zip(found, gold, strict=True)]
    if not shared[1]:
        return 0, 0
    return sum(shared) / sum(map(len, found)), sum(shared) / sum(map(len, gold))


def one_to_one(found: list[Triple], gold: list[Triple], side: int) -> float:
    """The summed precision (side 0) or recall (side 1) of pairs matched best first."""
    matches = [(overlap(f, g)[side], i, j) for i, f in enumerate(found) for j, g in enumerate(gold)]
    total, used_found, used_gold = 0.0, set(), set()
    for value, one, other in sorted(matches, reverse=True):
        if one not in used_found and other not in used_gold:
            used_found.add(one)
            used_gold.add(other)
            total += value
    return total


def scores(pairs: list[tuple[list[Triple], list[Triple]]]) -> str:
    count, wanted = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    precision = sum(one_to_one(*pair, 0) for pair in pairs) / count
    strict = sum(one_to_one(*pair, 1) for pair in pairs) / wanted
    best = (
        max((overlap(f, g)[1] for f in found), default=0) for found, gold in pairs for g in gold
    )
    recall = sum(best) / wanted
    f1 = 2 * precision * recall / (precision + recall)
    return (
        f"{count} triples, precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}, "
        f"one-to-one recall {strict:.1%}"
    )


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    args = parser.parse_args()
    gold = read_gold(args.data_dir / f"carb/data/gold/{args.split}.tsv")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    sentences = list(Splitter().split(gold, lines=True))
    versions = {
        "as given": [[s.text] for s in sentences],
        "split": [[split.text for split in s.splits if split.asserted] for s in sentences],
    }
    was_split = [len(texts) > 1 for texts in versions["split"]]
    print(f"{len(sentences)} sentences, of which {sum(was_split)} were split")
    for name, texts in versions.items():
        documents = [list(nlp.pipe(group)) for group in texts]
        for arguments in ("head words", "whole phrases"):
            found = [extract(group, arguments == "whole phrases") for group in documents]
            pairs = list(zip(found, gold.values(), strict=True))
            print(f"{arguments}, {name}: {scores(pairs)}")
            print(f"  in those that were split: {scores(list(compress(pairs, was_split)))}")


if __name__ == "__main__":
    main()
