"""What each recipe trains, on what, and for how long. Importable without torch."""

from dataclasses import dataclass, replace
from typing import Any

from conjsplit.grammar import EXTENDED, Grammar
from conjsplit.settings import require_choice

PRESETS = ("full", "tiny")
TINY = "tiny"  # the preset, and the treebank that it trains on
DISTILLED = "distilled"  # in a mixture: raw text, labelled by the teacher
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Recipe:
    name: str
    encoder: str
    encoder_options: dict[str, Any]
    pretrained: str | None  # a Hugging Face name or folder; None starts from random weights
    hidden: int
    epochs: int
    pretrained_rate: float
    head_rate: float
    # How many times an epoch sees each corpus's sentences that have a key, and those without.
    mixture: dict[str, tuple[float, float]]
    batch_pieces: int
    piece_dropout: float = 0.04
    seed: int = 1
    grammar: Grammar = EXTENDED

    @property
    def treebanks(self) -> list[str]:
        return [name for name in self.mixture if name != DISTILLED]


RECIPES = {
    "accurate": Recipe(
        name="accurate",
        encoder="transformer",
        encoder_options={"recurrent": 128, "dropout": 0.1},
        pretrained=MINILM,
        hidden=128,
        epochs=5,
        pretrained_rate=2e-4,
        head_rate=2e-3,
        mixture={"craft": (0.8, 0.0), "genia": (0.4, 0.0), "ewt": (1.2, 0.4), "gum": (1.5, 0.6)},
        batch_pieces=700,
    ),
    "fast": Recipe(
        name="fast",
        encoder="recurrent",
        encoder_options={"embedding": 128, "hidden": 128, "layers": 2, "dropout": 0.1},
        pretrained=MINILM,
        hidden=64,
        epochs=6,
        pretrained_rate=2e-3,
        head_rate=3e-3,
        mixture={
            "craft": (1.0, 0.1),
            "genia": (0.7, 0.0),
            "ewt": (1.0, 0.5),
            "gum": (1.0, 0.5),
            DISTILLED: (0.5, 0.0),
        },
        batch_pieces=1200,
    ),
}
_TINY_BERT = {
    "hidden_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 512,  # wide enough to be quantised
}
_TINY_ENCODERS: dict[str, dict[str, Any]] = {
    "transformer": {"bert": _TINY_BERT, "recurrent": 32, "dropout": 0.0},
    "recurrent": {"embedding": 32, "hidden": 32, "layers": 1, "dropout": 0.0},
}


def get_recipe(name: str, preset: str = "full") -> Recipe:
    require_choice("The recipe", name, tuple(RECIPES))
    require_choice("The preset", preset, PRESETS)
    recipe = RECIPES[name]
    if preset != TINY:
        return recipe
    return replace(
        recipe,
        encoder_options=_TINY_ENCODERS[recipe.encoder],
        pretrained=None,
        hidden=32,
        epochs=4,
        pretrained_rate=2e-3,
        head_rate=6e-3,
        mixture={TINY: (1.0, 1.0)}
        | ({DISTILLED: (0.2, 0.0)} if DISTILLED in recipe.mixture else {}),
        batch_pieces=250,
        piece_dropout=0.01,
    )
