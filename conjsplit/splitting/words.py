"""A tagged sentence, and the word classes that the rules speak of."""

from collections.abc import Iterable, Sequence
from functools import cache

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


class Words:
    def __init__(self, text: str, spans: list[Span], tags: list[str]) -> None:
        self.text, self.spans, self.tags = text, spans, tags
        self.forms = [text[start:end] for start, end in spans]
        self.folded = list(map(fold, self.forms))
        self.depths = _bracket_depths(self.forms)
        self.is_question = "?" in self.forms[-2:]
        self.is_word = [form[0].isalnum() for form in self.forms].__getitem__
        self._folded_at: dict[int | None, str] = dict(enumerate(self.folded))
        self._tag_at: dict[int | None, str] = dict(enumerate(tags))

    def __len__(self) -> int:
        return len(self.spans)

    def word(self, index: int | None) -> str:
        """The folded word, or "" outside the sentence."""
        return self._folded_at.get(index, "")

    def tag(self, index: int | None) -> str:
        return self._tag_at.get(index, "")

    def phrase(self, indexes: Iterable[int]) -> str:
        return " ".join([self.folded[index] for index in indexes])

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
        return not tags.isdisjoint([self.tags[index] for index in indexes])

    def has_word(self, indexes: Iterable[int], words: frozenset[str] | set[str]) -> bool:
        return not words.isdisjoint([self.folded[index] for index in indexes])

    def unbracketed(self, indexes: Sequence[int], depth: int | None = None) -> list[int]:
        """Without the asides in brackets."""
        if depth is None and not any(self.depths):
            return list(indexes)
        if depth is None:
            depth = min((self.depths[index] for index in indexes), default=0)
        return [index for index in indexes if self.depths[index] <= depth]

    def is_as_balanced(self, indexes: list[int]) -> bool:
        """Whether these tokens leave just the brackets and quotes unmatched that the whole does."""
        if _PAIRED_MARKS.isdisjoint(self.forms):
            return True
        return _imbalance([self.forms[index] for index in indexes]) == _imbalance(self.forms)


@cache
def _by_first_word(entries: frozenset[str]) -> dict[str, list[list[str]]]:
    table: dict[str, list[list[str]]] = {}
    for entry in map(str.split, entries):
        table.setdefault(entry[0], []).append(entry)
    return table


def _imbalance(forms: list[str]) -> list[object]:
    marks = [form for form in forms if form in _PAIRED_MARKS]
    return [*(unmatched(marks, *pair) for pair in _PAIRS), marks.count('"') % 2]


def _bracket_depths(forms: list[str]) -> list[int]:
    """How many matched pairs of brackets hold each token, the brackets themselves included."""
    depths = [0] * len(forms)
    opened = []
    for index, form in enumerate(forms):
        if form in BRACKETS:
            opened.append(index)
        elif form in CLOSERS and opened:
            for inside in range(opened.pop(), index + 1):
                depths[inside] += 1
    return depths
