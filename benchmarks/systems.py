"""Each system that is compared, as a function from sentences to their coordinations."""

from collections.abc import Callable

Span = tuple[int, int]
Found = list[list[tuple[int, list[Span]]]]  # by sentence: a coordinator's offset, and its conjuncts
SLOW_PEER = "en_core_web_trf"
PEERS = {"en_core_web_sm": "spaCy small", SLOW_PEER: "spaCy transformer"}


def load(system: str, device: str) -> Callable[[list[str]], Found]:
    if system in PEERS:
        import spacy

        from benchmarks import spacy_rules

        if device == "cuda":
            spacy.require_gpu()
        nlp = spacy.load(system, exclude=["ner", "lemmatizer"])
        return lambda texts: [
            [*spacy_rules.coordinations(doc)] for doc in nlp.pipe(texts, batch_size=64)
        ]

    from conjsplit import Splitter

    splitter = Splitter(system, device=device)
    return lambda texts: [
        [(c.coordinator.start, [(x.start, x.end) for x in c.conjuncts]) for c in s.coordinations]
        for s in splitter.split(texts, lines=True)
    ]
