"""Writes one split: the kept tokens with their source spacing, and the repairs."""

import re
from itertools import filterfalse

from conjsplit.results import Piece
from conjsplit.splitting.repairs import Chosen, Edits, has_open_comma, repair
from conjsplit.splitting.words import CLOSERS, Words
from conjsplit.tokens import BRACKETS

_LINE_BREAK = re.compile(r"[^\S\r\n\u2028\u2029\f]*[\r\n\u2028\u2029\f]\s*")
_PAUSES = {",", ";", ":"}
_DASHES = {"--", "—", "–"}
_STOPS = {".", "!", "?"}
_OPENERS = {*BRACKETS, "“", "‘", "$", "£", "€", "#"}


def copy_text(text: str) -> tuple[str, list[Piece]]:
    """A sentence as its own split: the same, but on one line."""
    if text.isprintable():
        return text, [Piece(0, len(text), 0, len(text))] if text else []
    writer = _Writer(text)
    writer.copy(0, len(text))
    return writer.finish()


def render(words: Words, chosen: Chosen, verbatim: bool) -> tuple[str, list[Piece]]:
    removed: set[int] = set()
    for site, position in chosen.items():
        option = site.options[position]
        removed.update(range(site.start, option.start), range(option.stop, site.end), site.dropped)
        if site.closing_comma is not None and not has_open_comma(words, option):
            removed.add(site.closing_comma)
    kept = _without_stray_marks(words, [*filterfalse(removed.__contains__, range(len(words)))])
    edits = {} if verbatim else repair(words, chosen, kept)
    if "" in edits.values():
        kept = [at for at in kept if edits.get(at) != ""]
    return _write(words, kept, edits)


def _without_stray_marks(words: Words, kept: list[int]) -> list[int]:
    """Drop the punctuation that a cut leaves doubled, leading or trailing."""
    clean: list[int] = []
    following = 0
    for at in kept:
        if at != following:
            word, previous = words.folded[at], words.word(clean[-1]) if clean else ""
            if word in _PAUSES and (not previous or previous in _PAUSES or previous in _OPENERS):
                continue
            if word == "." and previous.endswith((".", "!", "?")):
                continue
            if (word in _STOPS or word in CLOSERS) and previous in _PAUSES | _DASHES:
                clean.pop()
        following = at + 1
        clean.append(at)
    return clean or kept


def _write(words: Words, kept: list[int], edits: Edits) -> tuple[str, list[Piece]]:
    writer = _Writer(words.text)
    spans, previous = words.spans, kept[0]
    copied = spans[previous][0]  # where the source that is still to be copied begins
    for at in kept:
        if previous + 1 < at:
            writer.copy(copied, spans[previous][1])
            if _needs_space(words, previous, at):
                writer.add(" ")
            copied = spans[at][0]
        if at in edits:
            writer.copy(copied, spans[at][0])
            writer.rewrite(*spans[at], edits[at])
            copied = spans[at][1]
        previous = at
    writer.copy(copied, spans[previous][1])
    return writer.finish()


def _needs_space(words: Words, left: int, right: int) -> bool:
    """Across a cut, a mark stays glued to whichever side it was glued to."""
    is_clitic = words.folded[right] in ("'s", "n't")
    opens = words.forms[right] in _OPENERS or words.tags[right] == "``"
    if words.is_glued(right) and (is_clitic or (not words.is_word(right) and not opens)):
        return False
    leads = (
        words.forms[left] in _OPENERS
        or words.folded[left] in _DASHES | {"-", "/"}
        or words.tags[left] == "``"
    )
    leads |= words.folded[left] == '"' and not words.is_glued(left)
    return not (leads and words.is_glued(left + 1))


class _Writer:
    def __init__(self, source: str) -> None:
        self.source, self.text = source, ""
        self.pieces: list[Piece] = []

    def add(self, text: str) -> None:
        self.text += text

    def copy(self, start: int, end: int) -> None:
        if not self.source[start:end].isprintable():
            for match in _LINE_BREAK.finditer(self.source, start, end):
                self._copy_line(start, match.start())
                self.add(" ")
                start = match.end()
        self._copy_line(start, end)

    def rewrite(self, start: int, end: int, new: str) -> None:
        """Whatever a repair leaves as it was still counts as copied."""
        old = self.source[start:end]
        if new.startswith(old):
            self.copy(start, end)
            self.add(new[len(old) :])
        elif len(new) > 1 and new[1:] == old[1:]:
            self.add(new[0])
            self.copy(start + 1, end)
        else:
            self.add(new)

    def _copy_line(self, start: int, end: int) -> None:
        at = len(self.text)
        self.text += self.source[start:end]
        last = self.pieces[-1] if self.pieces else None
        if last and (last.end, last.source_end) == (at, start):
            last.end, last.source_end = len(self.text), end
        elif start < end:
            self.pieces.append(Piece(at, len(self.text), start, end))

    def finish(self) -> tuple[str, list[Piece]]:
        return self.text, self.pieces
