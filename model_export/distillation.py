"""Raw text, labelled by a teacher model, as training sentences."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

from conjsplit.boundaries import sentence_spans
from conjsplit.evaluation import parse_gold
from conjsplit.parser import Parse, Parser
from conjsplit.tokens import tokenize
from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence

MAX_WORDS = 70  # longer sentences cost the teacher most and teach least
MIN_CONFIDENCE = 0.3  # below it, the teacher's keys are left open
_CHUNK = 200


def label(teacher: Parser, texts: Iterable[str], threads: int) -> Iterator[GoldSentence]:
    """Each distinct sentence that may hold a coordination."""
    distinct = dict.fromkeys(text[a:b] for text in texts for a, b in sentence_spans(text))
    plain = (GoldSentence([text[a:b] for a, b in tokenize(text)], []) for text in distinct)
    keys = teacher.model.grammar.keys
    wanted = [s for s in plain if len(s.words) <= MAX_WORDS and keys(s.folded)]
    chunks = [wanted[at : at + _CHUNK] for at in range(0, len(wanted), _CHUNK)]
    with ThreadPoolExecutor(threads) as pool:
        parsed = pool.map(lambda chunk: parse_gold(teacher, chunk), chunks)
        for chunk, parses in zip(tqdm(chunks, disable=None), parsed, strict=True):
            yield from (_labelled(s, p) for s, p in zip(chunk, parses, strict=True) if p)


def _labelled(sentence: GoldSentence, parse: Parse) -> GoldSentence:
    sentence.tags = parse.tags
    for parsed in parse.coordinations:
        if parsed.confidence < MIN_CONFIDENCE:
            sentence.drop(parsed.joints, "the teacher is unsure")
        else:
            conjuncts = [GoldConjunct([start], [end]) for start, end in parsed.conjuncts]
            sentence.coordinations.append(GoldCoordination(conjuncts, parsed.joints, "?"))
    return sentence
