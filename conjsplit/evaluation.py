"""Scores a model on gold sentences, from their own tokens."""

from collections.abc import Sequence
from typing import Any

from conjsplit.decoding.parsed import Parsed
from conjsplit.metrics import MEASURES, outcomes, precision_recall_f1
from conjsplit.parser import Parse, Parser
from conjsplit.settings import MAX_SENTENCE_TOKENS
from conjsplit.treebanks.gold import GoldSentence


def parse_gold(parser: Parser, sentences: Sequence[GoldSentence]) -> list[Parse | None]:
    """None for a sentence that skips the network."""
    wanted = {
        index: (sentence.words, keys)
        for index, sentence in enumerate(sentences)
        if len(sentence.words) <= MAX_SENTENCE_TOKENS
        and (keys := parser.model.grammar.keys(sentence.folded))
    }
    parses = dict(zip(wanted, parser.parse(list(wanted.values())), strict=True))
    return [parses.get(index) for index in range(len(sentences))]


def coordinations_of(parses: Sequence[Parse | None]) -> list[list[Parsed]]:
    return [parse.coordinations if parse else [] for parse in parses]


def summarize(sentences: Sequence[GoldSentence], parses: Sequence[Parse | None]) -> dict[str, Any]:
    judged = list(outcomes(sentences, coordinations_of(parses)))
    summary: dict[str, Any] = {"coordinations": sum(len(s.coordinations) for s in sentences)}
    for measure in MEASURES:
        scores = (round(score, 1) for score in precision_recall_f1(judged, measure))
        summary[measure] = dict(zip(("precision", "recall", "f1"), scores, strict=True))
    tagged = [
        wanted == found
        for sentence, parse in zip(sentences, parses, strict=True)
        if parse
        for wanted, found in zip(sentence.tags, parse.tags, strict=True)
    ]
    summary["tag_accuracy"] = round(100 * sum(tagged) / max(len(tagged), 1), 1)
    return summary
