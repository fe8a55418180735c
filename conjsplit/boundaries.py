"""Where sentences start and end in running text."""

import re
from collections.abc import Iterator

from conjsplit.lexicons import lexicon
from conjsplit.tokens import Span

_NEVER_LAST = lexicon("abbreviations", "never last") | {"e.g", "i.e", "E.g", "I.e"}
_BEFORE_NUMBER = lexicon("abbreviations", "before a number")
_MAYBE_LAST = lexicon("abbreviations", "maybe last")
_OPENERS = lexicon("abbreviations", "sentence openers")
_NEVER_END_A_LINE = lexicon("abbreviations", "never end a line")

_LINE = re.compile(r"([^\r\n\u2028\u2029\f]*)(?:\r\n|[\r\n\u2028\u2029\f]|\Z)")
_BULLET = re.compile(r"\s*(?:[-*+•◦▪‣·–—]|#{1,6})\s+")
_ENUMERATOR = re.compile(
    r"\s*(?:\d{1,2}(?:\.\d{1,2})*\.|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|[A-Z]\.)\s"
)
_STOP = re.compile(r"(?<![.!?…])([.!?…]+)([\"'”’)\]]*(?:\[[\d,–-]+\])*)\s+(?=(\S{1,30}))")
_LAST_WORD = re.compile(r"[\w.]*$")
_FIRST_WORD = re.compile(r"[\"'“‘(\[]*(\w*)")
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 200


def sentence_spans(text: str) -> Iterator[Span]:
    for start, end in _blocks(text):
        for stop in _STOP.finditer(text, start, end):
            if _ends_sentence(text, start, end, stop):
                yield start, stop.end(2)
                start = stop.end()
        yield start, end


def _blocks(text: str) -> Iterator[Span]:
    """Paragraphs, headings and list items, without the space and bullets around them."""
    for lines in _paragraphs(text):
        width = max(end - start for start, end in lines)
        start, end = lines[0]
        for following in [*lines[1:], None]:
            if following is None or _breaks(text, start, end, following, width):
                block = text[start:end]
                bullet = _BULLET.match(block.rstrip())
                margin = bullet.end() if bullet else len(block) - len(block.lstrip())
                yield start + margin, start + len(block.rstrip())
                start = following[0] if following else end
            end = following[1] if following else end


def _paragraphs(text: str) -> Iterator[list[Span]]:
    lines: list[Span] = []
    for match in _LINE.finditer(text):
        if match[1].strip():
            lines.append(match.span(1))
        elif lines:
            yield lines
            lines = []
    if lines:
        yield lines


def _breaks(text: str, start: int, end: int, following: Span, width: int) -> bool:
    """Whether a line break was meant, rather than made by wrapping."""
    line = text[max(start, end - _WIDEST_WRAP - 1) : end].splitlines()[-1].rstrip()
    upcoming = text[following[0] : min(following[1], following[0] + 40)]
    if not line.strip() or not upcoming.strip():
        return True
    first_word = upcoming.split()[0]
    has_room = len(line) + len(first_word) < 0.8 * min(max(width, _NARROWEST_WRAP), _WIDEST_WRAP)
    if _BULLET.match(upcoming) or _ENUMERATOR.match(upcoming):
        in_list = _BULLET.match(text, start) or _ENUMERATOR.match(text, start)
        return bool(has_room or in_list or line[-1] in ":.;" or first_word in "*•◦▪‣")
    last_word = line.split()[-1]
    unfinished = (
        line[-1] in ",-&" or last_word in _NEVER_END_A_LINE or last_word[:-1] in _NEVER_LAST
    )
    if unfinished or first_word[0].islower():
        return False
    return has_room or len(line) > _WIDEST_WRAP


def _ends_sentence(text: str, start: int, end: int, stop: re.Match[str]) -> bool:
    marks, closers, upcoming = stop.groups()
    at = stop.start()
    word = _LAST_WORD.search(text[max(start, at - 20) : at])[0]  # type: ignore[index]
    following = _FIRST_WORD.match(upcoming)[1]  # type: ignore[index]
    is_plain_lower = following.isalpha() and following.islower() and following.isascii()
    if upcoming[0] in ",;:)]." or _inside_brackets(text, start, stop.end(2), end):
        return False
    if marks != ".":
        return not is_plain_lower or (not closers and marks[-1] in "!?")
    if at - start < 8 and _ENUMERATOR.fullmatch(text, start, at + 2):
        return False
    if not closers:
        if word in _NEVER_LAST or (word in _BEFORE_NUMBER and following[:1].isdigit()):
            return False
        is_initial = len(word) == 1 and word.isalpha()
        is_dotted = (
            "." in word and word.replace(".", "").isalpha() and len(word) <= 2 * word.count(".") + 2
        )
        if word in _MAYBE_LAST or is_initial or is_dotted:
            return following in _OPENERS and not upcoming.startswith(("(", following + "."))
    return not is_plain_lower or len(word) > 4 or not word


def _inside_brackets(text: str, start: int, at: int, end: int, reach: int = 100) -> bool:
    lowest = max(start, at - reach)
    is_open = text.rfind("(", lowest, at) > text.rfind(")", lowest, at)
    return is_open and text.find(")", at, min(end, at + reach)) >= 0
