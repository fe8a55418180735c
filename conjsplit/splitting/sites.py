"""A coordination as a place to edit: the words to replace, and what may replace them."""

from dataclasses import dataclass, field
from functools import cache

from conjsplit.decoding.parsed import Parsed
from conjsplit.lexicons import lexicon
from conjsplit.results import Decision
from conjsplit.splitting.words import (
    ADJECTIVES,
    AUXILIARIES,
    DETERMINERS,
    FINITE_VERBS,
    NOUNS,
    PREPOSITIONS,
    VERBS,
    Words,
)
from conjsplit.tokens import Span, enclose

_CONNECTIVES = lexicon("form", "connectives")
_TRAILING = lexicon("form", "trailing connectives")
_CORRELATIVES = {"and": "both", "&": "both", "as": "both", "or": "either", "and/or": "either"}
_UNITS = lexicon("names", "names") | lexicon("form", "fixed phrases")
_NEGATIONS = {"not", "n't", "never", "cannot"}
_LEADING = AUXILIARIES | _NEGATIONS
_ONLY = lexicon("form", "after not")
_BETWEEN_CORRELATIVE_AND_CONJUNCT = DETERMINERS | PREPOSITIONS | ADJECTIVES | {"``"}
_JOINT_MARKS = {",", ";", ":", '"', "'", "-", "--", "–", "—"}
_AND_OR_MARKS = {"/", "\\", "-", "("}


@dataclass(eq=False)
class Site:
    index: int
    parsed: Parsed
    word: str  # the coordinator; "as" for "as well as"
    start: int
    end: int
    options: list[range]  # one for each conjunct
    parent: "Site | None" = None
    dropped: set[int] = field(default_factory=set)  # words outside that go too, such as "both"
    is_sound: bool = True  # False if no choice of spans gives readable text

    decision: Decision = "whole"
    reason: str | None = None
    partner: "Site | None" = None  # under "respectively"
    subject: range = range(0)  # the noun phrase around it that verbs agree with
    verbs: list[int] = field(default_factory=list)
    label: int | None = None  # the plural of "Figures 2 and 3"
    closing_comma: int | None = None  # one that only the last conjunct needed

    def option_holding(self, index: int) -> range | None:
        return next((option for option in self.options if index in option), None)


def lay_out(words: Words, coordinations: list[Parsed]) -> list[Site]:
    """Coordinations come in reading order, each before those nested in it."""
    sites: list[Site] = []
    for index, parsed in enumerate(coordinations):
        site = _site(words, index, parsed)
        site.parent = next((s for s in reversed(sites) if s.parsed.end >= parsed.end), None)
        if site.parent:
            option = site.parent.option_holding(site.start)
            site.is_sound &= option is not None and site.end <= option.stop
        for other in sites:
            site.is_sound &= other.parsed.end > parsed.start or other.end <= site.start
        sites.append(site)
    return sites


def _site(words: Words, index: int, parsed: Parsed) -> Site:
    word = words.folded[parsed.joints[-1][0]]
    spans, joints = _join_units(words, parsed)
    spans, hyphens_fit = _share_hyphenated(words, _share_leading_words(words, spans))
    spans[-1] = _without_trailing_connective(words, spans[-1])
    for candidate in ([enclose(words.forms, *span) for span in spans], spans):
        options = _with_gaps(words, candidate, joints)
        start, end = options[0].start, options[-1].stop
        if is_balanced := all(words.stays_balanced(start, end, option) for option in options):
            break
    site = Site(index, parsed, word, start, end, options, is_sound=is_balanced and hyphens_fit)
    site.dropped = _correlative(words, site) | _trailing_connective(words, end)
    site.is_sound &= not any(_is_half_of_and_or(words, at) for at, _ in joints)
    if site.word == "but" and min(site.dropped, default=1) == 0:  # "Not only did it rain"
        site.is_sound &= words.tag(2) not in FINITE_VERBS
    if words.word(start - 2) == "alike" and words.tag(start - 1) in PREPOSITIONS:
        site.dropped.add(start - 2)  # "in the interest alike of A and B"
    return site


def _is_half_of_and_or(words: Words, at: int) -> bool:
    """As in "and / or", "and-or", "and (or)" or "or/and", which are not one token."""
    other = {"and": "or", "or": "and"}.get(words.word(at))
    before = at - 2 if words.word(at - 1) in _AND_OR_MARKS else at - 1
    after = at + 2 if words.word(at + 1) in _AND_OR_MARKS else at + 1
    return other in (words.word(before), words.word(after))


def lies_in_phrase(words: Words, joint: Span, phrases: frozenset[str]) -> bool:
    """Whether a joint and up to three words on each side are listed, whatever the parser chose."""
    start, end = joint
    if words.word(start - 1) not in _non_final_words(phrases):
        return False
    word = words.phrase(range(start, end)).replace("&", "and")
    lefts = [words.phrase(range(at, start)) for at in range(max(start - 3, 0), start)]
    rights = [words.phrase(range(end, at + 1)) for at in range(end, min(end + 3, len(words)))]
    return any(f"{left} {word} {right}" in phrases for left in lefts for right in rights)


@cache
def _non_final_words(phrases: frozenset[str]) -> set[str]:
    return {word for phrase in phrases for word in phrase.split()[:-2]}


def _join_units(words: Words, parsed: Parsed) -> tuple[list[Span], list[Span]]:
    """In a list such as "Trinidad and Tobago, Cuba and Haiti", the first two are one item."""
    spans, joints = [parsed.conjuncts[0]], []
    for joint, span in zip(parsed.joints, parsed.conjuncts[1:], strict=True):
        is_inner_word = joint != parsed.joints[-1] and words.is_word(joint[0])
        if is_inner_word and lies_in_phrase(words, joint, _UNITS):
            spans[-1] = (spans[-1][0], span[1])
        else:
            spans.append(span)
            joints.append(joint)
    return spans, joints


def _share_leading_words(words: Words, spans: list[Span]) -> list[Span]:
    """Move out of the first conjunct what the later ones need too.

    As the "was" of "[was born] and [raised here]", the "cannot" of "[cannot drive] and [text]",
    or the "no" of "[no leaks] or [cracks]". Left inside, a negation would be lost unseen.
    """
    start, end = spans[0]
    cut = start
    while cut < end - 1 and (words.folded[cut] in _LEADING or words.tags[cut] in ("MD", "TO")):
        cut += 1
    if cut == start and words.folded[start] != "no":
        return spans
    later = {words.tags[words.lead(range(*span))] for span in spans[1:]}
    tag, is_negated = words.tags[cut], words.has_word(range(start, cut), _NEGATIONS)
    if tag in ("VB", "VBN", "VBG"):
        is_shared = later == {tag} or (is_negated and later <= {"VB", "VBP", "VBN"})
    else:
        cut = start + 1
        is_shared = words.folded[start] == "no" and cut < end and later <= NOUNS | ADJECTIVES
    return [(cut, end), *spans[1:]] if is_shared else spans


def _share_hyphenated(words: Words, spans: list[Span]) -> tuple[list[Span], bool]:
    """Cut "pre- and post-operative" or "IL-2 and -4" so that the hyphen is shared."""
    if "-" not in words.folded:
        return spans, True

    def is_hyphen(index: int) -> bool:
        return words.word(index) == "-"

    def ends_word(index: int) -> bool:
        return is_hyphen(index) and words.is_glued(index) and words.is_word(index - 1)

    def starts_word(index: int) -> bool:
        return is_hyphen(index) and words.is_glued(index + 1) and not words.is_glued(index)

    (first_start, first_end), (last_start, last_end) = spans[0], spans[-1]
    if ends_word(first_end) or (ends_word(first_end - 1) and first_end - first_start > 1):
        spans = [(a, b - (b - a > 1 and ends_word(b - 1))) for a, b in spans]
        cuts = [
            at
            for at in range(last_start + 1, spans[-1][1] + 1)
            if is_hyphen(at) and words.is_glued(at + 1) and words.forms[at + 1].isalpha()
        ]
        if is_hyphen(spans[-1][1]) and words.is_glued(spans[-1][1] + 1):
            return spans, True
        return ([*spans[:-1], (last_start, cuts[0])], True) if cuts else (spans, False)
    if starts_word(last_start - 1) or (starts_word(last_start) and last_end - last_start > 1):
        cuts = [at for at in range(max(first_start - 1, 1), first_end - 1) if ends_word(at)]
        if cuts:
            later = [(a + (b - a > 1 and starts_word(a)), b) for a, b in spans[1:]]
            return [(cuts[-1] + 1, first_end), *later], True
        return spans, words.tag(last_start + starts_word(last_start)) == "CD"  # a minus sign
    return spans, True


def _without_trailing_connective(words: Words, span: Span) -> Span:
    start, end = span
    if end - start > 1 and words.word(end - 1) == "respectively":
        end -= 1 + (end - start > 2 and words.word(end - 2) == ",")
    return start, end


def _with_gaps(words: Words, spans: list[Span], joints: list[Span]) -> list[range]:
    """Words between a conjunct and a key belong with that conjunct, connectives aside."""
    options = []
    for position, (start, end) in enumerate(spans):
        if position < len(joints) and end < joints[position][0]:
            gap = range(end, joints[position][0])
            kept = [at for at in gap if words.folded[at] not in _JOINT_MARKS]
            end = kept[-1] + 1 if any(map(words.is_word, kept)) else end
        if position:
            if gap := range(joints[position - 1][1], start):
                opens_aside = words.phrase(gap) == "," == words.word(start + 1)  # "and, later, B"
                start = gap.start if opens_aside or any(map(words.is_word, gap)) else start
            start = _after_connectives(words, start, end)
        options.append(range(start, end))
    return options


def _after_connectives(words: Words, start: int, end: int) -> int:
    at = start + (words.word(start) == ",")
    for length in (2, 1):
        following = at + length
        if following < end and " ".join(words.folded[at:following]) in _CONNECTIVES:
            if not _is_connective(words, at, following):
                break
            following += words.word(following) == "," and following + 1 < end
            return _after_connectives(words, following, end)
    return start


def _is_connective(words: Words, at: int, following: int) -> bool:
    word, next_word, next_tag = words.word(at), words.word(following), words.tag(following)
    if words.is_glued(following) and next_word != ",":
        return False
    if word == "so":  # not "so that", "so many" or "so did"
        is_verb = next_tag in VERBS and next_word not in AUXILIARIES
        return next_word == "," or next_tag in {"PRP", "DT", "PRP$", "EX"} or is_verb
    if word == "even":
        return next_word not in {"if", "though", "when", "so", "more", "less"}
    if word in ("however", "rather", "next", "later"):
        return next_word == "," or next_tag == "PRP"
    return next_word not in {"of", "to"} or word in ("also", "then")


def _correlative(words: Words, site: Site) -> set[int]:
    first = site.options[0]
    if site.word == "but":
        for at in reversed(range(max(site.start - 8, 0), first.stop - 2)):
            if words.word(at) == "not" and words.word(at + 1) in _ONLY:
                return {at, at + 1}
    if wanted := _CORRELATIVES.get(site.word):
        for at in range(site.start if len(first) > 1 else site.start - 1, site.start - 5, -1):
            if words.word(at) == wanted:
                # In "both of them and B" or "both parents and both sons", it is a determiner.
                is_repeated = words.word(site.options[-1].start) == wanted
                opens_clause = wanted == "both" and words.has_tag(first, FINITE_VERBS)
                is_determiner = words.word(at + 1) == "of" or is_repeated or opens_clause
                return set() if at == site.start and is_determiner else {at}
            if at < site.start and words.tag(at) not in _BETWEEN_CORRELATIVE_AND_CONJUNCT:
                break
    return set()


def _trailing_connective(words: Words, end: int) -> set[int]:
    start = end + (words.word(end) == ",")
    if not words.find(range(start, min(start + 1, len(words))), _TRAILING):
        return set()
    if words.folded[start:] == ["alike", "?"]:
        return set()  # "How are A and B alike?"
    for stop in (start + 1, start + 2):
        ends_phrase = words.word(start) == "alike" or not words.word(stop).isalnum()
        if stop <= len(words) and ends_phrase and words.phrase(range(start, stop)) in _TRAILING:
            return set(range(end, stop))
    return set()
