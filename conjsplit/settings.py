"""The settings that decide how coordinations become splits, and the limits on a sentence."""

from dataclasses import dataclass

from conjsplit.errors import ConjsplitError

DEVICES = ("auto", "cpu", "cuda")
TAG_MODES = ("parsed", "all")
TAGGERS = ("model", "stanza")  # any other is a folder

MAX_SENTENCE_CHARACTERS = 20_000
MAX_SENTENCE_TOKENS = 500
MAX_SENTENCE_KEYS = 120  # coordinators and the commas, semicolons and colons before them


@dataclass(frozen=True)
class SplitSettings:
    min_confidence: float = 0.5
    max_splits: int = 64
    verbatim: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise ConjsplitError(
                f"The minimum confidence is {self.min_confidence}. Give a number from 0 to 1."
            )
        if self.max_splits < 1:
            raise ConjsplitError(f"The most splits is {self.max_splits}. Give 1 or more.")


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ConjsplitError(f"{name} is {value!r}. Choose from: {', '.join(choices)}.")
