"""What each recipe trains, on what, and for how long. Importable without torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.grammar import EXTENDED, PAPER, Grammar
from conjsplit.settings import require_choice

PRESETS = ("full", "small", "tiny")
TINY = "tiny"  # the preset, and the treebank that it trains on
DISTILLED = "distilled"  # in a mixture: raw text, labelled by the teacher
OWN_TREES = "trees"  # in a mixture: the user's
RANDOM = "random"  # for word vectors
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BERT_BASE = "google-bert/bert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
ABLATIONS = {
    "teranishi19": ("no-pos", "no-characters", "no-vectors", "concatenation", "contextual"),
    "teranishi17": ("no-pos", "no-characters", "no-vectors", "contextual"),
    "conjr": ("bert-alone", "plus-pos", "plus-suffix", "plus-characters"),  # each adds to the last
}
_CONJR_PARTS_OFF = (("pos", 0), ("suffix", False), ("characters", 0), ("attention", False))


@dataclass(frozen=True)
class Recipe:
    name: str
    network: dict[str, Any]  # its name in `trained.NETWORKS`, and its arguments
    encoder_options: dict[str, Any]  # sizes that depend on the vocabulary are filled in later
    pretrained: str | None  # a Hugging Face name or folder; None starts from random weights
    epochs: int
    pretrained_rate: float
    head_rate: float
    # How many times an epoch sees each corpus's sentences that have a key, and those without.
    mixture: dict[str, tuple[float, float]]
    batch_pieces: int
    piece_dropout: float = 0.04
    present_tense: int = 0  # copies of each distilled sentence that can have them
    max_gradient: float = 2.0
    seed: int = 1
    grammar: Grammar = EXTENDED
    word_vectors: str = ""  # a file, RANDOM, or "" for word2vec on the training text

    @property
    def treebanks(self) -> list[str]:
        return [name for name in self.mixture if name != DISTILLED]

    @property
    def needs_tagger(self) -> bool:
        return self.network["network"] != "pairs"

    def on_treebanks(self, names: Sequence[str]) -> "Recipe":
        plain = (1.0, 0.0 if self.needs_tagger else 0.5)
        kept = [*names, *[DISTILLED] * (DISTILLED in self.mixture)]
        return replace(self, mixture={name: self.mixture.get(name, plain) for name in kept})

    def with_encoder(self, name: str, fine_tune: bool) -> "Recipe":
        if self.name != "conjr" and (name or fine_tune):
            raise ConjsplitError("Only conjr takes --encoder and --fine-tune. Leave them out.")
        options = {**self.encoder_options, **({"frozen": False} if fine_tune else {})}
        return replace(self, encoder_options=options, pretrained=name or self.pretrained)

    def with_share(self, share: float) -> "Recipe":
        """Shorter epochs, which go on through the data where the last one stopped."""
        mixture = {name: (a * share, b * share) for name, (a, b) in self.mixture.items()}
        return replace(self, mixture=mixture)


_TERANISHI19 = Recipe(
    name="teranishi19",
    network={"network": "teranishi19", "hidden": 1024},
    encoder_options={
        "vocabulary": None,
        "word": 100,
        "pos": 50,
        "characters": 50,
        "hidden": 512,
        "layers": 2,
        "dropout": 0.5,
    },
    pretrained=None,
    epochs=10,
    pretrained_rate=1e-3,
    head_rate=1e-3,
    mixture=dict.fromkeys(("craft", "genia", "ewt", "gum"), (1.0, 0.0)),
    batch_pieces=500,
    piece_dropout=0.0,
    max_gradient=5.0,
    grammar=PAPER,
)
RECIPES = {
    "accurate": Recipe(
        name="accurate",
        network={"network": "pairs", "encoder": "transformer", "hidden": 128},
        encoder_options={"bert": {}, "recurrent": 128, "dropout": 0.1},
        pretrained=MINILM,
        epochs=5,
        pretrained_rate=2e-4,
        head_rate=2e-3,
        mixture={"craft": (0.8, 0.0), "genia": (0.4, 0.0), "ewt": (1.2, 0.4), "gum": (1.5, 0.6)},
        batch_pieces=700,
    ),
    "fast": Recipe(
        name="fast",
        network={"network": "pairs", "encoder": "recurrent", "hidden": 48},
        encoder_options={
            "vocabulary": None,
            "embedding": 128,
            "hidden": 78,  # the CPU graph adds two units
            "layers": 3,
            "dropout": 0.1,
        },
        pretrained=MINILM,
        epochs=10,
        pretrained_rate=2e-3,
        head_rate=3e-3,
        mixture={
            "craft": (1.0, 0.1),
            "genia": (0.7, 0.0),
            "ewt": (1.0, 0.5),
            "gum": (1.0, 0.5),
            DISTILLED: (0.7, 0.5),
        },
        batch_pieces=1200,
        present_tense=6,
    ),
    "large": Recipe(
        name="large",
        network={"network": "pairs", "encoder": "transformer", "hidden": 128},
        # The top layers know little syntax, and the bottom ones need little change.
        encoder_options={
            "bert": {"num_hidden_layers": 9},
            "frozen_layers": 3,
            "recurrent": 128,
            "dropout": 0.1,
        },
        pretrained=ROBERTA,
        epochs=3,
        pretrained_rate=1e-4,
        head_rate=1.5e-3,
        mixture={"craft": (0.3, 0.0), "ewt": (1.0, 0.15), "gum": (1.3, 0.4)},
        batch_pieces=600,
    ),
    "teranishi19": _TERANISHI19,
    "teranishi17": replace(
        _TERANISHI19,
        name="teranishi17",
        network={"network": "teranishi17", "hidden": 512},
        grammar=replace(PAPER, separators=()),  # its commas are not scored
    ),
    "conjr": replace(
        _TERANISHI19,
        name="conjr",
        network={
            "network": "conjr",
            "pos": 50,
            "suffix": True,
            "characters": 25,
            "attention": True,
            "hidden": 200,
            "layers": 2,
            "dropout": 0.2,
        },
        encoder_options={"bert": {}, "frozen": True},
        pretrained=BERT_BASE,
        epochs=4,
        pretrained_rate=1e-4,
        head_rate=2e-3,
        grammar=replace(PAPER, separators=()),
    ),
}
_TINY_SIZES = {
    "bert": {
        "hidden_size": 64,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 512,  # wide enough to be quantised
    },
    "frozen_layers": 0,
    "recurrent": 32,
    "embedding": 32,
    "word": 16,
    "hidden": 32,
    "layers": 1,
    "dropout": 0.0,
}


def get_recipe(name: str, preset: str = "full", ablation: str = "") -> Recipe:
    require_choice("The recipe", name, tuple(RECIPES))
    require_choice("The preset", preset, PRESETS)
    recipe = _ablated(RECIPES[name], ablation) if ablation else RECIPES[name]
    return {"small": _small, TINY: _tiny}[preset](recipe) if preset != "full" else recipe


def further_training(name: str, treebanks: Sequence[str], own: Sequence[str]) -> Recipe:
    """For a model that this recipe made: gentler, and on other data."""
    recipe = RECIPES[name]
    public = recipe.on_treebanks(treebanks).mixture
    return replace(
        recipe,
        mixture={name: public[name] for name in treebanks} | dict.fromkeys(own, (1.0, 0.5)),
        pretrained_rate=recipe.pretrained_rate / 2,
        head_rate=recipe.head_rate / 3,
    )


def _ablated(recipe: Recipe, ablation: str) -> Recipe:
    if recipe.name not in ABLATIONS:
        raise ConjsplitError(f"{recipe.name} has no ablations. Choose from {', '.join(ABLATIONS)}.")
    require_choice(f"The ablation of {recipe.name}", ablation, ABLATIONS[recipe.name])
    if recipe.name == "conjr":
        left_out = _CONJR_PARTS_OFF[ABLATIONS["conjr"].index(ablation) :]
        return replace(recipe, network=recipe.network | dict(left_out))
    options = recipe.encoder_options
    changes: dict[str, dict[str, Any]] = {
        "no-pos": {"encoder_options": {**options, "pos": 0}},
        "no-characters": {"encoder_options": {**options, "characters": 0}},
        "no-vectors": {"word_vectors": RANDOM},
        "concatenation": {"network": {**recipe.network, "subtract": False}},
        "contextual": {"encoder_options": {**options, "bert": {}}, "pretrained": MINILM},
    }
    return replace(recipe, **changes[ablation])


def _small(recipe: Recipe) -> Recipe:
    """For ablations: LSTMs of 128 for two epochs, with the settings that such a network needs."""
    if not recipe.needs_tagger:
        raise ConjsplitError(f"{recipe.name} has no preset small. Choose full or tiny.")
    if recipe.name == "conjr":
        network = {**recipe.network, "hidden": 128}
        return replace(recipe, network=network, pretrained=MINILM, epochs=2, head_rate=3e-3)
    options = recipe.encoder_options
    return replace(
        recipe,
        network={**recipe.network, "hidden": recipe.network["hidden"] // 4},
        encoder_options={**options, "hidden": options["hidden"] // 4, "dropout": 0.2},
        epochs=2,
        pretrained_rate=3e-3,
        head_rate=3e-3,
    )


def _tiny(recipe: Recipe) -> Recipe:
    options = recipe.encoder_options
    return replace(
        recipe,
        network={name: _TINY_SIZES.get(name, size) for name, size in recipe.network.items()},
        encoder_options={name: _TINY_SIZES.get(name, size) for name, size in options.items()},
        pretrained=None,
        epochs=4,
        pretrained_rate=2e-3,
        head_rate=6e-3,
        mixture={TINY: (1.0, 0.0 if recipe.needs_tagger else 1.0)}
        | ({DISTILLED: (0.2, 0.0)} if DISTILLED in recipe.mixture else {}),
        batch_pieces=250,
        piece_dropout=0.01,
    )
