"""Words and their offsets. Treebanks are cut by the same rules, so training matches use."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from conjsplit.lexicons import lexicon

Span = tuple[int, int]

HYPHENS = frozenset("-‐‑")
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_OPENING, _CLOSING = {*BRACKETS, "“", '"'}, {*BRACKETS.values(), "”", '"'}

_INVISIBLE = r"\u200b\u2060\ufeff"
_LETTER = r"[\w\u0300-\u036f\u00ad]"  # combining accents and soft hyphens stay inside a word
_CLITIC = r"(?i:['’](?:s|re|ve|ll|d|m)|n['’]t)\b"
_JOINT = rf"(?:[.&]|(?!{_CLITIC})['’]|(?<=\d)(?::(?=\d)|,(?=\d{{3}}\b)))"


def _any_abbreviation(*sections: str) -> str:
    words = [word for section in sections for word in lexicon("abbreviations", section)]
    return "|".join(map(re.escape, sorted(words)))


_TOKEN = re.compile(
    rf"""
      [A-Za-z]+(?=\ |,\ )                                   # the commonest case, first for speed
    | (?:https?://|www\.)[^\s<>"“”]*[\w/]
    | (?i:and/or)\b
    | (?=[A-Za-z]{{1,6}}\.)(?:
          (?:{_any_abbreviation("never last", "maybe last")})\.
        | (?:{_any_abbreviation("before a number")})\.(?=\s*\d)
        | (?:[A-Za-z]\.){{2,}}
        | [A-Z]\.(?=\s+\w)
      )(?!\w)
    | {_CLITIC}
    | [A-Za-z]+?(?=(?i:n['’]t)\b)
    | {_LETTER}+(?:{_JOINT}{_LETTER}+)*
    | -{{2,}} | \.{{2,}} | `` | ''
    | [^\s{_INVISIBLE}]
    """,
    re.VERBOSE,
)
_PLAIN_MARKS = str.maketrans("“”„‘’‐‑−", '"""\'\'---', "\u00ad")


def tokenize(text: str) -> list[Span]:
    return list(map(re.Match.span, _TOKEN.finditer(text)))


def join_tokens(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The tokens joined by spaces, and where each then lies."""
    ends = accumulate(len(token) + 1 for token in tokens)
    spans = [(end - 1 - len(token), end - 1) for token, end in zip(tokens, ends, strict=True)]
    return " ".join(tokens), spans


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """Lower case with plain quotes and hyphens: the form that lexicons and models look up."""
    return plain_marks(word.lower())


def plain_marks(word: str) -> str:
    return '"' if word in ("``", "''") else word.translate(_PLAIN_MARKS)


def enclose(words: list[str], start: int, end: int) -> Span:
    """Widen a span over the adjacent brackets and quotes that it leaves unmatched."""
    while True:
        before = words[start - 1] if start else ""
        after = words[end] if end < len(words) else ""
        if before not in _OPENING and after not in _CLOSING:
            return start, end
        inside = words[start:end]
        for opener, closer in (*BRACKETS.items(), ("“", "”")):
            opened, unopened = unmatched(inside, opener, closer)
            if (opened and after == closer) or (unopened and before == opener):
                end += bool(opened and after == closer)
                start -= bool(unopened and before == opener)
                break
        else:
            if inside.count('"') % 2 == 0 or '"' not in (before, after):
                return start, end
            starts_in_quote = words[:start].count('"') % 2 == 1
            if before == '"' and (starts_in_quote or after != '"'):
                start -= 1
            else:
                end += 1


def unmatched(words: Sequence[str], opener: str, closer: str) -> tuple[int, int]:
    opened = unopened = 0
    for word in words:
        if word == opener:
            opened += 1
        elif word == closer and opened:
            opened -= 1
        elif word == closer:
            unopened += 1
    return opened, unopened
