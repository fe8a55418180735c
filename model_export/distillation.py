"""Raw text, labelled by a teacher model, as training sentences."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

from conjsplit.errors import ConjsplitError
from conjsplit.grammar import Grammar
from conjsplit.parser import Parse, Parser, Unparsed
from conjsplit.settings import MAX_SENTENCE_CHARACTERS
from conjsplit.tokens import fold, tokenize
from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence

MAX_WORDS = 70  # longer sentences cost the teacher most and teach least
MAX_PLAIN_WORDS = 20  # with no coordinator; short ones teach the tags that are hardest to get
MIN_CONFIDENCE = 0.3  # below it, the teacher's keys are left open
_CHUNK = 2000


def choose(texts: Iterable[str], grammar: Grammar, most: int) -> list[Unparsed]:
    """An even draw of distinct sentences that are worth labelling: those with the lowest hashes."""
    kept: dict[bytes, Unparsed] = {}
    bar = b"\xff" * 9
    for text in texts:
        rank = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
        if rank > bar or len(text) > MAX_SENTENCE_CHARACTERS:
            continue
        words = [text[start:end] for start, end in tokenize(text)]
        keys = grammar.keys([*map(fold, words)])
        if 0 < len(words) <= (MAX_WORDS if keys else MAX_PLAIN_WORDS):
            kept[rank] = Unparsed(words, keys)
        if len(kept) == 2 * most:
            kept = {rank: kept[rank] for rank in sorted(kept)[:most]}
            bar = max(kept)
    chosen = [kept[rank] for rank in sorted(kept)[:most]]
    if not any(sentence.keys for sentence in chosen):
        raise ConjsplitError(
            'The corpus has no sentence with a word such as "and" to learn from. '
            "Check --corpus and --text-field."
        )
    return chosen


def label(teacher: Parser, sentences: list[Unparsed], threads: int) -> Iterator[GoldSentence]:
    chunks = [sentences[at : at + _CHUNK] for at in range(0, len(sentences), _CHUNK)]
    with ThreadPoolExecutor(threads) as pool:
        parsed = pool.map(teacher.parse, chunks)
        for chunk, parses in zip(tqdm(chunks, disable=None), parsed, strict=True):
            yield from map(_labelled, chunk, parses)


def _labelled(unparsed: Unparsed, parse: Parse) -> GoldSentence:
    sentence = GoldSentence(unparsed.words, parse.tags)
    for parsed in parse.coordinations:
        if parsed.confidence < MIN_CONFIDENCE:
            sentence.drop(parsed.joints, "the teacher is unsure")
        else:
            conjuncts = [GoldConjunct([start], [end]) for start, end in parsed.conjuncts]
            sentence.coordinations.append(GoldCoordination(conjuncts, parsed.joints, "?"))
    return sentence
