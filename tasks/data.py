"""Fetching treebanks and extracting their coordinations."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import luigi

from conjsplit.errors import ConjsplitError
from conjsplit.settings import require_choice
from conjsplit.treebanks import catalog
from conjsplit.treebanks.bracketed import read_bracketed
from conjsplit.treebanks.fetch import fetch
from conjsplit.treebanks.files import read_gold, write_gold
from conjsplit.treebanks.gold import GoldSentence
from conjsplit.treebanks.normalize import normalize
from conjsplit.treebanks.tiny import SIZES, tiny_trees
from model_export.recipes import TINY
from pipelines import storage
from tasks.base import Step, building

log = logging.getLogger(__name__)


def require_trainable(names: Sequence[str]) -> None:
    trainable = tuple(name for name, found in catalog.DATASETS.items() if "train" in found.splits)
    for name in names:
        require_choice("A treebank", name, trainable)


class Fetch(Step):
    """A dataset's folder: the user's own, or a cached checkout of the pinned commit."""

    dataset = luigi.Parameter()

    @property
    def _data_dir(self) -> str:
        return self.data_dir or os.environ.get("DATA_DIR", "")

    @property
    def _folder_name(self) -> str:
        return catalog.DATASETS[self.dataset].folder or self.dataset

    @property
    def folder(self) -> Path:
        if self._data_dir:
            return Path(self._data_dir, self._folder_name)
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "conjsplit")
        return cache / f"{self.dataset}-{catalog.DATASETS[self.dataset].commit[:12]}"

    def ingredients(self) -> Any:
        if self._data_dir:
            return storage.files_under(str(self.folder.resolve()))
        return catalog.DATASETS[self.dataset].commit

    def run(self) -> None:
        if not catalog.DATASETS[self.dataset].repository:
            raise ConjsplitError(
                f"{self.dataset} needs a licence, so it cannot be fetched. "
                f"Put your copy in a folder named {self._folder_name} under --data-dir."
            )
        if self._data_dir:
            raise ConjsplitError(
                f"{self.folder} does not exist. Put a checkout of "
                f"{catalog.DATASETS[self.dataset].repository} there, or name no data folder."
            )
        with building(self.folder) as scratch:
            fetch(catalog.DATASETS[self.dataset], scratch)


class Extract(Step):
    """Each split as JSON Lines of `GoldSentence`, and what was kept and dropped."""

    dataset = luigi.Parameter()

    def label(self) -> str:
        return self.dataset

    def requires(self) -> list[Fetch]:
        return [] if self.dataset == TINY else [self.clone(Fetch)]

    def run(self) -> None:
        statistics = {}
        with building(self.folder) as scratch:
            for split in SIZES if self.dataset == TINY else catalog.DATASETS[self.dataset].splits:
                sentences = self._read(split)
                write_gold(sentences, scratch / f"{split}.jsonl")
                statistics[split] = catalog.statistics(sentences)
                log.info("%s %s: %s", self.dataset, split, statistics[split])
            (scratch / "statistics.json").write_text(json.dumps(statistics, indent=1))

    def _read(self, split: str) -> list[GoldSentence]:
        if self.dataset == TINY:
            return [normalize(sentence) for sentence in read_bracketed(tiny_trees(split))]
        return list(catalog.read_split(self.dataset, self.requires()[0].folder, split))

    def sentences(self, split: str) -> list[GoldSentence]:
        return list(read_gold(self.folder / f"{split}.jsonl"))
