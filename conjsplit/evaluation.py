"""Scores a model on gold sentences, from their own tokens."""

from collections.abc import Sequence
from typing import Any

from conjsplit.decoding.parsed import Parsed
from conjsplit.metrics import MEASURES, outcomes, scores
from conjsplit.parser import Parse, Parser, Unparsed
from conjsplit.settings import MAX_SENTENCE_TOKENS
from conjsplit.treebanks.gold import GoldSentence


def parse_gold(
    parser: Parser, sentences: Sequence[GoldSentence], gold_tags: bool = False
) -> list[Parse | None]:
    """None for a sentence that skips the network."""
    wanted = {
        index: Unparsed(sentence.words, keys, sentence.tags if gold_tags else None)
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
    return {
        "coordinations": sum(len(sentence.coordinations) for sentence in sentences),
        **{measure: scores(judged, measure) for measure in MEASURES},
        "tag_accuracy": tag_accuracy(sentences, parses),
    }


def tag_accuracy(sentences: Sequence[GoldSentence], parses: Sequence[Parse | None]) -> float:
    tagged = [
        wanted == found
        for sentence, parse in zip(sentences, parses, strict=True)
        if parse
        for wanted, found in zip(sentence.tags, parse.tags, strict=True)
    ]
    return round(100 * sum(tagged) / max(len(tagged), 1), 1)
