"""A sentence with its conjuncts marked, for a terminal or a page. Its text is never markup."""

import re
from collections.abc import Iterator
from html import escape
from typing import Literal

from conjsplit.results import Coordination, Sentence
from conjsplit.splitting.decisions import REASONS

Event = tuple[Literal["text", "open", "close"], str, int]  # kind, text, coordination

_ANSI_COLOURS = (36, 35, 32, 34, 33)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_HUES = (205, 320, 140, 265, 35)
STYLE = """
.conjsplit { line-height: 1.9 }
.conjsplit .conjunct { padding: .1em .15em; border-radius: .2em; border-bottom: 2px solid }
.conjsplit .whole { background: none; border-bottom-style: dotted }
.conjsplit ul { margin: .2em 0; padding-left: 1.2em; line-height: 1.5 }
.conjsplit .note, .conjsplit .unasserted { opacity: .7 }
.conjsplit .note { font-size: .85em; line-height: 1.4 }
""" + "".join(
    f":where(.conjsplit) .c{at} {{ background: hsl({hue} 70% 55% / .18) }}\n"
    f".conjsplit .c{at} {{ border-color: hsl({hue} 60% 45%) }}\n"
    for at, hue in enumerate(_HUES)
)


def _events(sentence: Sentence) -> Iterator[Event]:
    marks = []
    for index, coordination in enumerate(sentence.coordinations):
        for span in coordination.conjuncts:
            marks += [(span.start, 1, index), (span.end, 0, -index)]  # inner ones close first
    at = 0
    for offset, opens, index in sorted(marks):
        yield "text", sentence.text[at:offset], 0
        yield "open" if opens else "close", "", abs(index)
        at = offset
    yield "text", sentence.text[at:], 0


def _note(coordination: Coordination) -> str:
    reason = coordination.reason
    why = f", {reason}: {REASONS.get(reason, '')}" if reason else ""
    found = f'"{coordination.coordinator.text}" {coordination.confidence:.2f}'
    return f"{found} {coordination.decision}{why}"


def terminal(sentence: Sentence, colour: bool) -> str:
    def paint(text: str, code: int | None) -> str:
        text = _CONTROL.sub(" ", text.replace("\r\n", " "))
        return f"\x1b[{code}m{text}\x1b[0m" if colour and code and text else text

    line = ""
    codes: list[int | None] = [None]
    for kind, text, index in _events(sentence):
        if kind == "open":
            codes.append(_ANSI_COLOURS[index % len(_ANSI_COLOURS)])
        line += paint({"open": "[", "close": "]"}.get(kind, text), codes[-1])
        if kind == "close":
            codes.pop()
    lines = [line]
    for index, coordination in enumerate(sentence.coordinations):
        lines.append("  " + paint(_note(coordination), _ANSI_COLOURS[index % len(_ANSI_COLOURS)]))
    if sentence.status in ("capped", "too_long"):
        lines.append("  " + paint(f"status: {sentence.status}", 2))
    for split in sentence.splits if any(split.choices for split in sentence.splits) else []:
        text = f"- {split.text}" if split.asserted else f"? {split.text} (not asserted)"
        lines.append("  " + paint(text, None if split.asserted else 2))
    return "\n".join(lines) + "\n"


def conjuncts_html(sentence: Sentence) -> str:
    parts = []
    for kind, text, index in _events(sentence):
        if kind == "open":
            whole = " whole" * (sentence.coordinations[index].decision == "whole")
            parts.append(f'<span class="conjunct c{index % len(_HUES)}{whole}">')
        else:
            parts.append("</span>" if kind == "close" else escape(text))
    notes = (f'<div class="note">{escape(_note(c))}</div>' for c in sentence.coordinations)
    return f"<div>{''.join(parts)}</div>{''.join(notes)}"


def splits_html(sentence: Sentence) -> str:
    items = (
        f"<li>{escape(split.text)}</li>"
        if split.asserted
        else f'<li class="unasserted">{escape(split.text)} <i>(not asserted)</i></li>'
        for split in sentence.splits
    )
    return f"<ul>{''.join(items)}</ul>"


def notebook_html(sentence: Sentence) -> str:
    # The last two classes stop a notebook from reading dollar signs as mathematics.
    return (
        f'<style>{STYLE}</style><div class="conjsplit tex2jax_ignore mathjax_ignore">'
        f"{conjuncts_html(sentence)}{splits_html(sentence)}</div>"
    )
