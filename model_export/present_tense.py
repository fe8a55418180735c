"""Labelled sentences, cut short and copied into the present tense with other verbs.

Raw text is mostly in the past, so a small model seldom sees "plants" or "stocks" as a verb, and
goes by the word. These copies make it go by the context.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conjsplit.splitting.inflection import agree, base_forms
from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence

MAX_WORDS = 24
_FINITE = ("VBD", "VBZ", "VBP")
_HELPERS = {*"be being am is are was were have having has had do doing does did".split()}
_BEFORE_EXTRAS = {"IN", ",", "WDT", "WP", "WRB"}  # tags at which a sentence could end
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they"}
_IN_SUBJECT = ("DT", "JJ", "NN", "PRP", "CD", "CC", "POS", "HYPH")
_IN_OBJECT = ("DT", "JJ", "NN", "PRP", "CD")


def present_tense_copies(
    sentences: Sequence[GoldSentence], times: int, rng: random.Random
) -> list[GoldSentence]:
    words = _Words(sentences, rng)
    short = [s for s in map(_cut_short, sentences) if len(s.words) <= MAX_WORDS]
    return [copy for s in short for _ in range(times) if (copy := _copy(s, words))]


class _Words:
    """The corpus's nouns, and its verbs by what follows them. A rare one is drawn as often."""

    def __init__(self, sentences: Sequence[GoldSentence], rng: random.Random) -> None:
        self.rng = rng
        self.seen = Counter(pair for s in sentences for pair in zip(s.words, s.tags, strict=True))
        self.nouns = {
            wanted: [
                w for (w, tag), n in self.seen.items() if tag == wanted and n > 2 and w.islower()
            ]
            for wanted in ("NN", "NNS")
        }
        verbs = defaultdict(set)
        for sentence in sentences:
            for at, tag in enumerate(sentence.tags):
                if tag in (*_FINITE, "VB", "VBG") and (base := self.base(sentence.words[at])):
                    verbs[_frame(sentence, at)].add(base)
        self.verbs = {frame: sorted(bases) for frame, bases in verbs.items()}

    def base(self, verb: str) -> str | None:
        """None for a helping verb, or one whose base the corpus lacks."""
        forms = sorted(base_forms(verb), key=lambda form: (len(form), form))
        counts = [
            (self.seen[form, "VB"] + self.seen[form, "VBP"], self.seen[form, "NN"] * (form != verb))
            for form in forms
        ]
        if not (verb.isalpha() and verb.islower()) or verb in _HELPERS or max(counts) == (0, 0):
            return None
        return forms[counts.index(max(counts))]


def _cut_short(sentence: GoldSentence) -> GoldSentence:
    """After the first noun that follows a verb and ends a phrase, outside every coordination."""
    tags = sentence.tags
    verb = next(_main_verbs(sentence), len(tags))
    for end in range(verb + 2, len(tags)):
        if (
            tags[end] in _BEFORE_EXTRAS
            and tags[end - 1].startswith("NN")
            and sentence.words[end] != "of"
        ):
            kept = [c for c in sentence.coordinations if c.core[0] < end]
            if all(c.core[1] <= end for c in kept):
                open_keys = [key for key in sentence.open_keys if key < end]
                return GoldSentence(
                    [*sentence.words[:end], "."], [*tags[:end], "."], kept, open_keys
                )
    return sentence


def _frame(sentence: GoldSentence, verb: int) -> str:
    if verb + 1 == len(sentence.words):
        return "."
    tag = sentence.tags[verb + 1]
    if tag in ("IN", "TO", "RP"):
        return sentence.words[verb + 1]
    return "object" if tag.startswith(_IN_OBJECT) else tag


def _copy(sentence: GoldSentence, words: _Words) -> GoldSentence | None:
    """None unless it opens with a plain subject and a main verb."""
    verbs = [*_main_verbs(sentence)]
    if not verbs or not all(words.base(sentence.words[at]) for at in verbs):
        return None
    subject, first = sentence.tags[: verbs[0]], sentence.folded[0]
    numbers = [tag for tag, nouns in words.nouns.items() if nouns]
    if subject == ["PRP"] and first in _PRONOUNS and numbers:
        tag = words.rng.choice(numbers)
        noun = words.rng.choice(words.nouns[tag])
        is_bare = tag == "NNS" and words.rng.random() < 0.5
        new = [(noun.capitalize(), tag)] if is_bare else [("The", "DT"), (noun, tag)]
        sentence, verbs = _with_subject(sentence, new), [at + len(new) - 1 for at in verbs]
        subject = [tag]
    is_plain = all(tag.startswith(_IN_SUBJECT) for tag in subject)
    if not (is_plain and subject and subject[-1].startswith("NN")):
        return None

    is_plural = subject[-1].endswith("S") or "CC" in subject
    copy = replace(sentence, words=[*sentence.words], tags=[*sentence.tags])
    for at in verbs:
        base = words.rng.choice(words.verbs[_frame(sentence, at)])
        copy.words[at] = base if is_plural else agree(base, "VBP", "singular")
        copy.tags[at] = "VBP" if is_plural else "VBZ"
    return copy


def _main_verbs(sentence: GoldSentence) -> Iterator[int]:
    """The first finite verb, and those that are coordinated with it."""
    finite = [at for at, tag in enumerate(sentence.tags) if tag in _FINITE]
    yield from finite[:1]
    for coordination in sentence.coordinations:
        first, *others = (conjunct.narrowest[0] for conjunct in coordination.conjuncts)
        if first in finite[:1]:
            yield from (at for at in others if at in finite)


def _with_subject(sentence: GoldSentence, subject: list[tuple[str, str]]) -> GoldSentence:
    """In place of its first word."""

    def moved(places: Sequence[int]) -> list[int]:
        return [at and at + len(subject) - 1 for at in places]

    coordinations = [
        GoldCoordination(
            [GoldConjunct(moved(c.starts), moved(c.ends)) for c in coordination.conjuncts],
            [(start, end) for start, end in map(moved, coordination.joints)],
            coordination.category,
        )
        for coordination in sentence.coordinations
    ]
    words, tags = zip(*subject, strict=True)
    return GoldSentence(
        [*words, *sentence.words[1:]],
        [*tags, *sentence.tags[1:]],
        coordinations,
        moved(sentence.open_keys),
    )
