"""A made-up treebank that a tiny network learns in seconds. It exercises code, nothing more."""

import random

_WORDS = {
    "NN": "honey wax bread cheese barley timber wool salt paper glass cider rope",
    "NNS": "bees farmers bakers goats sailors weavers millers traders",
    "VBP": "make sell buy carry store need",
    "JJ": "fresh cheap local good",
    "IN": "in near",
    "NNP": "Bergen Porto Leeds Ghent",
}
SIZES = {"train": 900, "dev": 80, "test": 80}


def tiny_trees(split: str) -> str:
    rng = random.Random(split)

    def word(tag: str) -> str:
        return f"({tag} {rng.choice(_WORDS[tag].split())})"

    def joined(label: str, parts: list[str]) -> str:
        coordinator = rng.choice(["and", "and", "or"])
        listed = f"({label} {' (, ,) '.join(parts[:-1])} (CC {coordinator}) {parts[-1]})"
        return listed if len(parts) > 1 else parts[0]

    def nouns(tag: str, counts: list[int]) -> str:
        parts = [f"(NP {word('JJ') * (rng.random() < 0.2)} {word(tag)})" for _ in range(3)]
        return joined("NP", parts[: rng.choice(counts)])

    def predicate() -> str:
        place = f"(PP {word('IN')} (NP {word('NNP')}))" * (rng.random() < 0.3)
        return f"(VP {word('VBP')} {nouns('NN', [1, 2, 2, 3])} {place})"

    def sentence() -> str:
        predicates = [predicate() for _ in range(rng.choice([1, 1, 2]))]
        return f"(S {nouns('NNS', [1, 1, 2])} {joined('VP', predicates)} (. .))"

    return "\n".join(sentence() for _ in range(SIZES[split]))
