"""Where everything lies in an output folder."""

import json
import re
from dataclasses import dataclass
from typing import Any

from conjsplit.errors import ConjsplitError
from pipelines import storage

FORMAT_VERSION = 1
# In the order of commit: a sentence is never visible before its coordinations and splits.
TABLES = ("rejected", "coordinations", "splits", "sentences")
_PART = re.compile(r"part-(\d{6,})\.parquet")


@dataclass(frozen=True)
class Layout:
    root: str

    @property
    def manifest(self) -> str:
        return f"{self.root}/manifest.json"

    @property
    def success(self) -> str:
        return f"{self.root}/_SUCCESS"

    @property
    def report(self) -> str:
        return f"{self.root}/report.html"

    @property
    def state(self) -> str:
        return f"{self.root}/_state"

    @property
    def plan(self) -> str:
        return f"{self.state}/plan.json"

    @property
    def staging(self) -> str:
        return f"{self.state}/staging"

    def part(self, table: str, shard: int) -> str:
        return f"{self.root}/{table}/part-{shard:06d}.parquet"

    def marker(self, shard: int) -> str:
        """Holds the shard's counts. A shard is done if and only if this exists."""
        return f"{self.state}/done/{shard:06d}.json"

    def marked_shards(self) -> set[int]:
        names = storage.names_in(f"{self.state}/done")
        return {int(name[:-5]) for name in names if re.fullmatch(r"\d+\.json", name)}

    def shards_in(self, table: str) -> set[int]:
        found = map(_PART.fullmatch, storage.names_in(f"{self.root}/{table}"))
        return {int(match[1]) for match in found if match}

    def write_json(self, path: str, value: Any, indent: int | None = None) -> None:
        storage.write(path, json.dumps(value, indent=indent).encode() + b"\n", self.staging)

    def read_json(self, path: str) -> dict[str, Any]:
        try:
            value = json.loads(storage.read(path))
        except ValueError as error:
            raise ConjsplitError(f"{path} is damaged. Run again with --overwrite.") from error
        if value.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise ConjsplitError(f"A newer conjsplit wrote {self.root}. Upgrade conjsplit.")
        return value
