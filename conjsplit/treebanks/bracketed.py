"""Penn-style bracketed trees: CRAFT, MCTB, and GUM's `const` layer."""

import re
from collections.abc import Iterator

from conjsplit.treebanks.constituents import Node, read_tree
from conjsplit.treebanks.gold import GoldSentence

_ITEM = re.compile(r"\(\s*([^\s()]*)\s+([^\s()][^()]*?)\s*\)|\(\s*([^\s()]*)|\)")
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


def read_bracketed(text: str) -> Iterator[GoldSentence]:
    stack: list[Node] = []
    words: list[str] = []
    tags: list[str] = []
    for match in _ITEM.finditer(text):
        tag, word, label = match.groups()
        if label is not None:
            name, *roles = re.split(r"[-=]", label)
            stack.append(Node(name or label, len(words), len(words), roles=frozenset(roles)))
        elif not stack:
            line = text.count("\n", 0, match.start()) + 1
            raise ValueError(f"line {line} has a bracket that belongs to no tree")
        elif word is None:
            node = stack.pop()
            node.end = len(words)
            if stack and node.children:
                stack[-1].children.append(node)
            elif not stack and words:
                yield read_tree(node, words, tags)
                words, tags = [], []
        elif tag != "-NONE-":
            stack[-1].children.append(Node(tag, len(words), len(words) + 1))
            words.append(_ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], word))
            tags.append(tag)
    if stack:
        raise ValueError("the last tree is not closed")
