"""Does splitting help an extractor? textacy's subject-verb-object triples on CaRB.

Scored by token overlap as Bhardwaj et al. (2019) do: for recall, each gold tuple takes its best
prediction; for precision, predictions and gold tuples are matched one to one, best first.
"""

import argparse
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from typing import Any

from conjsplit import Splitter

Triple = tuple[tuple[str, ...], ...]  # the words of subject, relation and the other arguments


def read_gold(path: Path) -> dict[str, list[Triple]]:
    gold = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, relation, *arguments = line.split("\t")
        subject, *others = [a for a in arguments if not a.startswith("C: ")] or [
            ""
        ]  # C: is context
        slots = (subject, relation, " ".join(others))
        gold[sentence].append(tuple(tuple(slot.lower().split()) for slot in slots))
    return gold


def extract(nlp: Any, texts: list[str], whole_phrases: bool) -> set[Triple]:
    """textacy gives head words. With `whole_phrases`, each argument takes its dependents too."""
    from textacy.extract import subject_verb_object_triples

    def words(tokens: list[Any], widen: bool) -> tuple[str, ...]:
        chosen = {t for token in tokens for t in (token.subtree if widen else [token])}
        return tuple(token.lower_ for token in sorted(chosen))

    return {
        (words(subject, whole_phrases), words(verb, False), words(target, whole_phrases))
        for doc in nlp.pipe(texts)
        for subject, verb, target in subject_verb_object_triples(doc)
    }


def overlap(found: Triple, gold: Triple) -> tuple[float, float]:
    """Precision and recall of one pair; nothing unless the relations share a word."""
    shared = [(Counter(a) & Counter(b)).total() for a, b in zip(found, gold, strict=True)]
    if not shared[1]:
        return 0, 0
    return sum(shared) / sum(map(len, found)), sum(shared) / sum(map(len, gold))


def scores(pairs: list[tuple[set[Triple], list[Triple]]]) -> str:
    precision = recall = 0.0
    for triples, gold in pairs:
        found = sorted(triples)
        recall += sum(max((overlap(f, g)[1] for f in found), default=0) for g in gold)
        matches = product(enumerate(found), enumerate(gold))
        used_found, used_gold = set(), set()
        for value, one, other in sorted(
            ((overlap(f, g)[0], i, j) for (i, f), (j, g) in matches), reverse=True
        ):
            if one not in used_found and other not in used_gold:
                used_found.add(one)
                used_gold.add(other)
                precision += value
    count = sum(len(found) for found, _ in pairs)
    precision, recall = precision / count, recall / sum(len(gold) for _, gold in pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return f"{count} triples, precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}"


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
    for whole_phrases, (name, texts) in product((False, True), versions.items()):
        found = [extract(nlp, group, whole_phrases) for group in texts]
        arguments = "whole phrases" if whole_phrases else "head words"
        print(f"{arguments}, {name}: {scores(list(zip(found, gold.values(), strict=True)))}")


if __name__ == "__main__":
    main()
