"""All that Teranishi et al. report of a system, with bootstrap intervals, as data and as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from conjsplit.decoding.parsed import Parsed
from conjsplit.metrics import MEASURES, SCORES, Outcome, outcomes, reliability, scores
from conjsplit.tokens import Span
from conjsplit.treebanks.gold import GoldSentence

RESAMPLES = 1000
CATEGORIES = ("NP", "VP", "ADJP", "S", "PP", "UCP", "SBAR", "ADVP", "others")
_SAME_AS = {"NX": "NP", "NML": "NP", "SQ": "S", "SINV": "S"}
_KINDS = ("all", "simple", "complex", "consecutive", "multiple")


def scorecard(
    sentences: Sequence[GoldSentence], predictions: Sequence[list[Parsed]]
) -> dict[str, Any]:
    judged = list(outcomes(sentences, predictions))
    groups = {name: [o for o in judged if _category(o) == name] for name in CATEGORIES}
    return {
        "sentences": len(sentences),
        **_with_intervals(judged),
        "noun_phrases": _with_intervals(groups["NP"]),
        "recall_by_category": {
            name: {"coordinations": len(group)} | {m: scores(group, m)["recall"] for m in MEASURES}
            for name, group in groups.items()
            if group
        },
        "complete_match": _complete_match(judged),
        "reliability": reliability(judged),
    }


def _category(outcome: Outcome) -> str | None:
    if not outcome.gold:
        return None
    name = _SAME_AS.get(outcome.gold.category, outcome.gold.category)
    return name if name in CATEGORIES else "others"


def _by_sentence(judged: Iterable[Outcome]) -> list[list[Outcome]]:
    groups = defaultdict(list)
    for outcome in judged:
        groups[outcome.sentence].append(outcome)
    return list(groups.values())


def _with_intervals(judged: Sequence[Outcome]) -> dict[str, Any]:
    """Whole sentences are resampled, since their coordinations fail together."""
    groups = _by_sentence(judged) or [[]]
    counts = np.zeros((len(groups), len(MEASURES), 3))
    for row, group in zip(counts, groups, strict=True):
        for outcome in group:
            row += [*map(outcome.counts, MEASURES)]
    rng, size = np.random.default_rng(0), len(counts)
    draws = [np.bincount(rng.integers(size, size=size), None, size) for _ in range(RESAMPLES)]
    sums = np.einsum("rs,smc->mcr", draws, counts, optimize=True)  # [measures, 3, resamples]
    card: dict[str, Any] = {"coordinations": sum(outcome.gold is not None for outcome in judged)}
    for measure, (gold, predicted, right) in zip(MEASURES, sums, strict=True):
        totals = np.array([predicted, gold, (gold + predicted) / 2]).clip(min=0.5)
        bounds = np.percentile(100 * right / totals, (2.5, 97.5), axis=1).T.round(1).tolist()
        card[measure] = scores(judged, measure) | {
            "intervals": dict(zip(SCORES, bounds, strict=True))
        }
    return card


def _complete_match(judged: Sequence[Outcome]) -> dict[str, dict[str, float]]:
    """Of the sentences with a gold coordination: all found exactly, and nothing else."""
    matches = defaultdict(list)
    for group in _by_sentence(judged):
        gold = [outcome.gold for outcome in group if outcome.gold]
        kinds = ["consecutive"] * any(len(c.conjuncts) > 2 for c in gold)
        kinds += ["multiple"] * (len(gold) > 1)
        for kind in ["all", "complex" if kinds else "simple", *kinds] if gold else []:
            matches[kind].append(all(outcome.right("exact") for outcome in group))
    return {
        kind: {"sentences": len(found), "right": round(100 * sum(found) / len(found), 1)}
        for kind in _KINDS
        if (found := matches[kind])
    }


def errors(
    sentences: Sequence[GoldSentence], predictions: Sequence[list[Parsed]]
) -> Iterator[dict[str, Any]]:
    """Each coordinator that is not exactly right. The gold shown is its narrowest reading."""
    for outcome in outcomes(sentences, predictions):
        if not outcome.right("exact"):
            index, gold, predicted = outcome
            words = sentences[index].words
            yield {
                "sentence": index + 1,
                "kind": _kind_of_error(outcome),
                "category": _category(outcome),
                "gold": gold and _bracketed(words, [c.narrowest for c in gold.conjuncts]),
                "predicted": predicted and _bracketed(words, predicted.conjuncts),
            }


def _kind_of_error(outcome: Outcome) -> str:
    if not (outcome.gold and outcome.predicted):
        return "missed" if outcome.gold else "spurious"
    if len(outcome.gold.conjuncts) != len(outcome.predicted.conjuncts):
        return "number of conjuncts"
    return "inner boundary" if outcome.right("whole") else "outer boundary"


def _bracketed(words: list[str], spans: list[Span]) -> str:
    marked = list(words)
    for start, end in spans:
        marked[start] = "[" + marked[start]
        marked[end - 1] += "]"
    return " ".join(marked)


def as_text(card: dict[str, Any]) -> str:
    lines = [f"Sentences: {card['sentences']:,}."]
    for title, part in (("All", card), ("NP", card["noun_phrases"])):
        lines += ["", _row(f"{title}: {part['coordinations']:,}", ("precision", "recall", "F1"))]
        lines[-1] += "  95% interval of F1"
        for measure in MEASURES:
            low, high = part[measure]["intervals"]["f1"]
            lines.append(_row(measure, [part[measure][s] for s in SCORES]) + f"  {low} to {high}")
    for title, heads, rows in (
        ("Recall", ("count", *MEASURES), card["recall_by_category"]),
        ("Complete match", ("sentences", "right"), card["complete_match"]),
    ):
        lines += ["", _row(title, heads), *(_row(name, row.values()) for name, row in rows.items())]
    if "tag_accuracy" in card:
        lines += ["", f"POS tags: {card['tag_accuracy']}% right in the sentences parsed"]
    for error in card.get("errors", ()):
        lines += ["", f"Sentence {error['sentence']}: {error['kind']}"]
        lines += [f"  {side:10} {error[side] or '-'}" for side in ("gold", "predicted")]
    return "\n".join(lines)


def _row(title: str, cells: Iterable[object]) -> str:
    return f"{title:14}" + "".join(f"{cell:>10}" for cell in cells)
