"""A tagged sentence, and the word classes that the rules speak of."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import itemgetter

from conjsplit.tokens import BRACKETS, Span, fold, unmatched

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", "FW", "ADD"})
PLURAL_NOUNS = frozenset({"NNS", "NNPS"})
PROPER_NOUNS = frozenset({"NNP", "NNPS"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS", "AFX"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})
DETERMINERS = frozenset({"DT", "PDT", "PRP$"})
PREPOSITIONS = frozenset({"IN", "TO"})
FINITE_VERBS = frozenset({"VBZ", "VBP", "VBD", "MD"})
VERBS = FINITE_VERBS | {"VB", "VBG", "VBN"}
RELATIVES = frozenset({"WDT", "WP", "WP$"})
NOUN_PHRASE = NOUNS | ADJECTIVES | DETERMINERS | {"CD", "POS", "HYPH", "SYM", "$", "PRP"}
BE = frozenset({"be", "am", "is", "are", "was", "were", "been", "being", "'re", "'m"})
AUXILIARIES = BE | {"have", "has", "had", "having", "'ve", "do", "does", "did"}
DEFINITE = frozenset({"the", "its", "our", "their", "his", "her", "my", "your"})
CLOSERS = frozenset(BRACKETS.values())
_PAIRS = (*BRACKETS.items(), ("“", "”"))
_PAIRED_MARKS = frozenset('"').union(*_PAIRS)


class _ByIndex(dict[int | None, str]):
    def __missing__(self, index: int | None) -> str:
        return ""


class Words:
    def __init__(self, text: str, spans: list[Span], tags: list[str]) -> None:
        self.text, self.spans, self.tags = text, spans, tags
        self.forms = [text[start:end] for start, end in spans]
        self.folded = list(map(fold, self.forms))
        self.is_question = "?" in self.forms[-2:]
        self._marks = [at for at, form in enumerate(self.forms) if form in _PAIRED_MARKS]
        self.depths = _bracket_depths(self.forms, self._marks)
        # The rules call these a hundred times a sentence, so they are built-in methods.
        self.is_word = list(map(str.isalnum, map(itemgetter(0), self.forms))).__getitem__
        self.word = _ByIndex(enumerate(self.folded)).__getitem__  # "" outside the sentence
        self.tag = _ByIndex(enumerate(tags)).__getitem__

    def __len__(self) -> int:
        return len(self.spans)

    def phrase(self, indexes: Iterable[int]) -> str:
        return " ".join(map(self.folded.__getitem__, indexes))

    def is_capitalised(self, index: int | None) -> bool:
        return index is not None and bool(self.word(index)) and self.forms[index][0].isupper()

    def lead(self, indexes: Sequence[int]) -> int:
        """The first word that is not an adverb."""
        for at in indexes:
            if self.tags[at] in VERBS or (self.is_word(at) and self.tags[at] not in ADVERBS):
                return at
        return indexes[-1]

    def find(self, indexes: Iterable[int], entries: frozenset[str]) -> list[int]:
        """Where entries of a lexicon, of one word or several, begin."""
        table, folded = _by_first_word(entries), self.folded
        if table.keys().isdisjoint(folded):
            return []
        return [
            at
            for at in indexes
            if folded[at] in table
            and any(folded[at : at + len(entry)] == entry for entry in table[folded[at]])
        ]

    def is_glued(self, index: int) -> bool:
        """Whether no space parts this token from the one before it."""
        return 0 < index < len(self.spans) and self.spans[index - 1][1] == self.spans[index][0]

    def has_tag(self, indexes: Iterable[int], tags: frozenset[str] | set[str]) -> bool:
        return not tags.isdisjoint(map(self.tags.__getitem__, indexes))

    def has_word(self, indexes: Iterable[int], words: frozenset[str] | set[str]) -> bool:
        return not words.isdisjoint(map(self.folded.__getitem__, indexes))

    def unbracketed(self, indexes: Sequence[int], depth: int | None = None) -> list[int]:
        """Without the asides in brackets."""
        if not self._marks:
            return list(indexes)
        if depth is None:
            depth = min((self.depths[index] for index in indexes), default=0)
        return [index for index in indexes if self.depths[index] <= depth]

    def stays_balanced(self, start: int, end: int, kept: range) -> bool:
        """Whether cutting start..end down to a part leaves the same marks unmatched."""
        marks = [self.forms[at] for at in self._marks if at in kept or not start <= at < end]
        if len(marks) == len(self._marks):
            return True
        return _imbalance(tuple(marks)) == _imbalance(tuple(self.forms[at] for at in self._marks))


@cache
def _by_first_word(entries: frozenset[str]) -> dict[str, list[list[str]]]:
    table: dict[str, list[list[str]]] = {}
    for entry in map(str.split, entries):
        table.setdefault(entry[0], []).append(entry)
    return table


@lru_cache(maxsize=1000)
def _imbalance(marks: tuple[str, ...]) -> list[object]:
    return [*(unmatched(marks, *pair) for pair in _PAIRS), marks.count('"') % 2]


def _bracket_depths(forms: list[str], marks: list[int]) -> list[int]:
    """How many matched pairs of brackets hold each token, the brackets themselves included."""
    depths = [0] * len(forms)
    opened = []
    for index in marks:
        if forms[index] in BRACKETS:
            opened.append(index)
        elif forms[index] in CLOSERS and opened:
            for inside in range(opened.pop(), index + 1):
                depths[inside] += 1
    return depths
