"""Word lists. Each `.txt` file holds `[section]` headings over comma-separated entries."""

from functools import cache
from importlib.resources import files


@cache
def _sections(name: str) -> dict[str, frozenset[str]]:
    entries: dict[str, list[str]] = {}
    current: list[str] = []
    for line in files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            current = entries.setdefault(line.strip("[]"), [])
        elif not line.startswith("#"):
            current += filter(None, map(str.strip, line.split(",")))
    return {section: frozenset(words) for section, words in entries.items()}


def lexicon(name: str, section: str) -> frozenset[str]:
    return _sections(name)[section]
