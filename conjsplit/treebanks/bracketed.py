"""Penn-style bracketed trees: the Penn Treebank, CRAFT, MCTB, and GUM's `const` layer."""

import re
from collections.abc import Iterator

from conjsplit.treebanks.constituents import Node, read_tree
from conjsplit.treebanks.gold import GoldSentence

_ITEM = re.compile(r"\(\s*([^\s()]*)\s+([^\s()][^()]*?)\s*\)|\(\s*([^\s()]*)|\)")
_NAME = re.compile(r"-\w+-|[^-=]+|.*")  # "-LRB-" is a name, and "NP-SBJ" a name and a role
_MARKED_PHRASE = re.compile(r"\(\s*[^\s()]*-CCP\b")  # Ficler and Goldberg's extension
_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "\\/": "/",
    "\\*": "*",
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def read_bracketed(text: str, strip_quotes: bool = False) -> Iterator[GoldSentence]:
    is_marked = bool(_MARKED_PHRASE.search(text))
    left_out = ("-NONE-", "``", "''") if strip_quotes else ("-NONE-",)
    stack: list[Node] = []
    words: list[str] = []
    tags: list[str] = []
    for match in _ITEM.finditer(text):
        tag, word, label = match.groups()
        if label is not None:
            stack.append(_node(label, len(words), len(words)))
        elif not stack:
            line = text.count("\n", 0, match.start()) + 1
            raise ValueError(f"line {line} has a bracket that belongs to no tree")
        elif word is None:
            node = stack.pop()
            node.end = len(words)
            if stack and node.children:
                stack[-1].children.append(node)
            elif not stack and words:
                yield read_tree(node, words, tags, is_marked)
                words, tags = [], []
        elif (leaf := _node(tag, len(words), len(words) + 1)).label not in left_out:
            stack[-1].children.append(leaf)
            if leaf.label == ".":  # OntoNotes writes the stops of speech as "/."
                word = word.removeprefix("/") or word
            words.append(_ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], word))
            tags.append(leaf.label)
    if stack:
        raise ValueError("the last tree is not closed")


def _node(label: str, start: int, end: int) -> Node:
    name = _NAME.match(label)[0]  # type: ignore[index]
    return Node(name, start, end, roles=frozenset(re.split(r"[-=]", label[len(name) :])))
