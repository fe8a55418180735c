"""What a worker needs to know, small enough to send with every shard."""

from dataclasses import dataclass
from typing import Any

from pipelines.layout import Layout
from pipelines.sources.records import ReadSettings


@dataclass(frozen=True)
class Job:
    layout: Layout
    reading: ReadSettings
    model: str
    options: dict[str, Any]  # Splitter's
    beam_arguments: tuple[str, ...]
    version: str  # of the driver's conjsplit
