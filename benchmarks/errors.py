"""A model's errors on dev splits, sorted by kind."""

import argparse
from collections import Counter
from pathlib import Path

from conjsplit.evaluation import coordinations_of, parse_gold
from conjsplit.metrics import Outcome, outcomes
from conjsplit.parser import load_parser
from conjsplit.tokens import Span
from conjsplit.treebanks.catalog import read_split

_CLAUSES = ("S", "VP", "SBAR")


def kind_of(outcome: Outcome) -> str:
    if outcome.right("exact"):
        return "right"
    if not (outcome.gold and outcome.predicted):
        return "missed" if outcome.gold else "not a coordination"
    wanted, found = outcome.gold.conjuncts, outcome.predicted.conjuncts
    if len(wanted) != len(found):
        return "number of conjuncts"
    is_start, is_end = found[0][0] in wanted[0].starts, found[-1][1] in wanted[-1].ends
    if is_start and is_end:
        return "a boundary beside a key"
    place = "end" if is_start else "start" if is_end else "start and end"
    is_clausal = outcome.gold.category in _CLAUSES
    return f"{place} of {'clauses or verb phrases' if is_clausal else 'other phrases'}"


def _marked(words: list[str], spans: list[Span]) -> str:
    starts, ends = zip(*spans, strict=True) if spans else ((), ())
    return " ".join("[" * (at in starts) + w + "]" * (at + 1 in ends) for at, w in enumerate(words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--treebanks", nargs="+", default=["ewt", "gum"])
    parser.add_argument("--show", action="store_true", help="print each error, gold first")
    args = parser.parse_args()
    sentences = [s for n in args.treebanks for s in read_split(n, args.data_dir / n, "dev")]
    parses = parse_gold(load_parser(args.model, "auto")[0], sentences)
    counts: Counter[str] = Counter()
    for outcome in outcomes(sentences, coordinations_of(parses)):
        counts[kind := kind_of(outcome)] += 1
        if args.show and kind != "right":
            words = sentences[outcome.sentence].words
            wanted = [c.narrowest for c in outcome.gold.conjuncts] if outcome.gold else []
            found = outcome.predicted.conjuncts if outcome.predicted else []
            print(kind, _marked(words, wanted), _marked(words, found), sep="\n  ")
    for kind, count in counts.most_common():
        print(f"{count:5} {count / counts.total():6.1%}  {kind}")


if __name__ == "__main__":
    main()
