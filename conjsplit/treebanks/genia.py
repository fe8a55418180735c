"""The XML of the GENIA treebank."""

from collections.abc import Iterator
from xml.etree import ElementTree

from conjsplit.treebanks.constituents import Node, read_tree
from conjsplit.treebanks.gold import GoldSentence

_PENN_TAGS = {
    "COMMA": ",",
    "PERIOD": ".",
    "COLON": ":",
    "LRB": "-LRB-",
    "RRB": "-RRB-",
    "LQT": "``",
    "RQT": "''",
    "PRPP": "PRP$",
    "WPP": "WP$",
}


def read_genia(text: str) -> Iterator[GoldSentence]:
    try:
        document = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"the XML is malformed ({error})") from error
    for element in document.iter("sentence"):
        words: list[str] = []
        tags: list[str] = []
        if root := _node(element, words, tags):
            yield read_tree(root, words, tags)


def _node(element: ElementTree.Element, words: list[str], tags: list[str]) -> Node | None:
    start = len(words)
    label = element.get("cat", "ROOT")
    if element.tag == "tok":
        if not (word := (element.text or "").strip()):
            return None
        words.append(word)
        tags.append(_PENN_TAGS.get(label, label))
        return Node(tags[-1], start, start + 1)
    children = [node for child in element if (node := _node(child, words, tags))]
    roles = frozenset(filter(None, (element.get("syn"), element.get("func"))))
    return Node(label, start, len(words), children, roles) if children else None
