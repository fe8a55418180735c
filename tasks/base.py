"""Tasks whose output is named after all that went into it."""

import hashlib
import importlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import luigi

import conjsplit
from conjsplit.errors import extra_needed


class ListParameter(luigi.Parameter):
    """One or more words, as a shell gives them."""

    def __init__(self, description: str) -> None:
        none: Any = ()
        super().__init__(default=none, description=description)

    def parse(self, value: Any) -> tuple[str, ...]:
        return (value,) if isinstance(value, str) else tuple(value)

    def normalize(self, value: Any) -> tuple[str, ...]:
        return self.parse(value)

    @classmethod
    def _parser_kwargs(cls, param_name: str, task_name: str | None = None) -> dict[str, Any]:
        return {**super()._parser_kwargs(param_name, task_name), "nargs": "+"}


class Step(luigi.Task):
    """Luigi takes "the output exists" to mean done, so a change must change the output's name."""

    data_dir = luigi.Parameter(default="", description="holds craft/, genia/, ewt/, gum/, mctb/")
    work_dir = luigi.Parameter(default="work", description="for examples, checkpoints and models")

    def ingredients(self) -> Any:
        """What decides the output, besides the tasks that this one requires."""
        return None

    def label(self) -> str:
        raise NotImplementedError

    @property
    def fingerprint(self) -> str:
        required = [task.fingerprint for task in luigi.task.flatten(self.requires())]
        described = json.dumps([conjsplit.__version__, self.ingredients(), required])
        return hashlib.sha256(described.encode()).hexdigest()[:12]

    @property
    def folder(self) -> Path:
        return Path(self.work_dir, self.task_family.lower(), f"{self.label()}-{self.fingerprint}")

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.folder)


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the given name only if the block succeeds."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".building-", dir=folder.parent))
    try:
        (scratch / "new").mkdir()
        yield scratch / "new"
        try:
            (scratch / "new").rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process built the same thing first
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def training_module(name: str) -> ModuleType:
    """Imported late: torch is slow to load, and `--model` does without it."""
    try:
        return importlib.import_module(f"model_export.{name}")
    except ImportError as error:
        raise extra_needed("train", error) from error
