"""What each recipe trains, on what, and for how long. Importable without torch."""

from dataclasses import dataclass, field, replace
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.grammar import EXTENDED, Grammar

PRESETS = ("full", "tiny")


@dataclass(frozen=True)
class Recipe:
    name: str
    encoder: str
    encoder_options: dict[str, Any]
    pretrained: str | None  # a Hugging Face name or folder; None starts from random weights
    hidden: int
    epochs: int
    encoder_rate: float
    head_rate: float
    # How many times an epoch sees each treebank's sentences that have a key, and those without.
    mixture: dict[str, tuple[float, float]] = field(
        default_factory=lambda: {
            "craft": (0.8, 0.0),
            "genia": (0.4, 0.0),
            "ewt": (1.2, 0.4),
            "gum": (1.5, 0.6),
        }
    )
    batch_pieces: int = 700
    piece_dropout: float = 0.04
    seed: int = 1
    grammar: Grammar = EXTENDED


RECIPES = {
    "accurate": Recipe(
        name="accurate",
        encoder="transformer",
        encoder_options={"recurrent": 128, "dropout": 0.1},
        pretrained="sentence-transformers/all-MiniLM-L6-v2",
        hidden=128,
        epochs=5,
        encoder_rate=2e-4,
        head_rate=2e-3,
    ),
}
_TINY_BERT = {
    "hidden_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 128,
}


def get_recipe(name: str, preset: str = "full") -> Recipe:
    if name not in RECIPES:
        raise ConjsplitError(f"There is no recipe {name!r}. Choose from: {', '.join(RECIPES)}.")
    if preset not in PRESETS:
        raise ConjsplitError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    recipe = RECIPES[name]
    if preset == "full":
        return recipe
    return replace(
        recipe,
        encoder_options={"bert": _TINY_BERT, "recurrent": 32, "dropout": 0.0},
        pretrained=None,
        hidden=32,
        epochs=6,
        encoder_rate=2e-3,
        head_rate=6e-3,
        mixture=dict.fromkeys(recipe.mixture, (10.0, 10.0)),
        batch_pieces=250,
    )
