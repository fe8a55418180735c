"""Which words may join conjuncts, and in what role. Each model names its own grammar."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Key(NamedTuple):
    """Words start..end, which may join two conjuncts."""

    start: int
    end: int
    coordinates: bool  # may join the last two conjuncts of a list
    separates: bool  # may join two earlier ones


@dataclass(frozen=True)
class Grammar:
    coordinators: tuple[str, ...]
    separators: tuple[str, ...]
    gaps_beside_separators: bool

    @cached_property
    def _by_first_word(self) -> dict[str, tuple[list[str], bool, bool]]:
        return {
            key.split()[0]: (key.split(), key in self.coordinators, key in self.separators)
            for key in self.coordinators + self.separators
        }

    def keys(self, folded: list[str]) -> list[Key]:
        """The keys of a sentence that some coordination could use; none without a coordinator."""
        table = self._by_first_word
        found: list[Key] = []
        for start in [at for at, word in enumerate(folded) if at and word in table]:
            words, coordinates, separates = table[folded[start]]
            end = start + len(words)
            overlaps = found and found[-1].end > start
            if end < len(folded) and folded[start:end] == words and not overlaps:
                found.append(Key(start, end, coordinates, separates))
        while found and not found[-1].coordinates:
            found.pop()
        return found


PAPER = Grammar(
    coordinators=("and", "or", "but", "nor", "and/or"),
    separators=(",", ";", ":"),
    gaps_beside_separators=False,
)
EXTENDED = Grammar(
    coordinators=(*PAPER.coordinators, "as well as", "&", ";"),
    separators=(*PAPER.separators, "and", "or", "nor"),
    gaps_beside_separators=True,
)
