"""Distilling, training, exporting and evaluating a model."""

import json
import logging
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import luigi

from conjsplit.model_folder import DEFAULT_MODEL, open_model
from conjsplit.treebanks.catalog import DATASETS, read_raw
from conjsplit.treebanks.files import read_gold, write_gold
from conjsplit.treebanks.gold import GoldSentence
from model_export.recipes import DISTILLED, TINY, Recipe, get_recipe
from pipelines.local_workers import available_cores
from tasks.base import Step, building, training_module
from tasks.data import Extract, Fetch

log = logging.getLogger(__name__)
SAMPLE = Path(__file__).with_name("sample.txt")


class RecipeStep(Step):
    recipe = luigi.Parameter(default=DEFAULT_MODEL, description="accurate or fast")
    preset = luigi.Parameter(default="full", description="tiny takes a minute, offline")
    seed = luigi.IntParameter(default=Recipe.seed)
    teacher = luigi.Parameter(
        default=DEFAULT_MODEL, description="the model that `fast` learns from"
    )

    @property
    def settings(self) -> Recipe:
        return replace(get_recipe(self.recipe, self.preset), seed=self.seed)

    def label(self) -> str:
        return self.recipe if self.preset == "full" else f"{self.recipe}-{self.preset}"

    def extracts(self, names: list[str]) -> dict[str, Extract]:
        return {name: self.clone(Extract, dataset=name) for name in names}


class Distil(RecipeStep):
    """Raw text, labelled by the teacher."""

    def requires(self) -> list[Fetch]:
        names = [name for name, dataset in DATASETS.items() if "raw" in dataset.splits]
        return [] if self.preset == TINY else [self.clone(Fetch, dataset=name) for name in names]

    def ingredients(self) -> Any:
        return open_model(self.teacher).checksum

    def run(self) -> None:
        from conjsplit.parser import load_parser

        teacher, _ = load_parser(self.teacher, "auto")
        labelled = training_module("distillation").label(teacher, self._texts(), available_cores())
        with building(self.folder) as scratch:
            write_gold(labelled, scratch / "train.jsonl")

    def _texts(self) -> Iterator[str]:
        if self.preset == TINY:
            yield SAMPLE.read_text(encoding="utf-8")
        for fetched in self.requires():
            yield from read_raw(fetched.dataset, fetched.folder)

    def sentences(self, split: str) -> list[GoldSentence]:
        return list(read_gold(self.folder / f"{split}.jsonl"))


class Train(RecipeStep):
    def requires(self) -> dict[str, Any]:
        distilled = {DISTILLED: self.clone(Distil)} if DISTILLED in self.settings.mixture else {}
        return {**self.extracts(self.settings.treebanks), **distilled}

    def ingredients(self) -> Any:
        return asdict(self.settings)

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.folder / "history.json")  # the folder holds checkpoints too

    def run(self) -> None:
        training = {name: task.sentences("train") for name, task in self.requires().items()}
        training_module("training").train(self.settings, training, self.dev(), self.folder)

    def dev(self) -> dict[str, list[GoldSentence]]:
        extracts = self.extracts(self.settings.treebanks)
        return {name: task.sentences("dev") for name, task in extracts.items()}


class Export(RecipeStep):
    def requires(self) -> list[Step]:
        return [self.clone(Train), *self.extracts(self.settings.treebanks).values()]

    def run(self) -> None:
        trained = self.clone(Train)
        model = training_module("trained").TorchModel.load(trained.folder / "best.pt")
        training = {
            "recipe": asdict(self.settings),
            "data": {
                name: DATASETS[name].commit for name in self.settings.treebanks if name != TINY
            },
            "history": json.loads(Path(trained.output().path).read_text()),
        }
        with building(self.folder) as scratch:
            training_module("export").export(model, self.label(), trained.dev(), training, scratch)


class ModelStep(RecipeStep):
    """Works on a model that is given, or else on the one that the recipe makes."""

    model = luigi.Parameter(default="", description="a bundled name or a folder; skips training")

    def exports(self) -> list[Export]:
        return [] if self.model else [self.clone(Export)]

    @property
    def model_path(self) -> str:
        return self.model or str(self.exports()[0].folder)

    def ingredients(self) -> Any:
        return open_model(self.model).checksum if self.model else None


class Evaluate(ModelStep):
    """Scores on every test split."""

    def label(self) -> str:
        return Path(self.model).name or super().label()

    def _tests(self) -> dict[str, Extract]:
        names = [name for name, dataset in DATASETS.items() if "test" in dataset.splits]
        return self.extracts([TINY] if self.preset == TINY else names)

    def requires(self) -> list[Step]:
        return [*self.exports(), *self._tests().values()]

    def run(self) -> None:
        from conjsplit.evaluation import parse_gold, summarize
        from conjsplit.parser import load_parser

        parser, _ = load_parser(self.model_path, "auto", available_cores())
        scores = {}
        for name, extract in self._tests().items():
            sentences = extract.sentences("test")
            scores[name] = summarize(sentences, parse_gold(parser, sentences))
            log.info("%s test: %s", name, scores[name])
        with building(self.folder) as scratch:
            (scratch / "scores.json").write_text(json.dumps(scores, indent=1))

    def scores(self) -> dict[str, Any]:
        return json.loads((self.folder / "scores.json").read_text())


class TrainExport(RecipeStep):
    """Trains and exports a recipe, and points WORK_DIR/models/RECIPE at the result."""

    def requires(self) -> Export:
        return self.clone(Export)

    @property
    def folder(self) -> Path:
        return Path(self.work_dir, "models", self.label())

    def complete(self) -> bool:
        return self.folder.exists() and self.folder.resolve() == self.requires().folder.resolve()

    def run(self) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        link = self.folder.with_name(f".{self.label()}")
        link.unlink(missing_ok=True)
        link.symlink_to(Path("..", self.requires().folder.relative_to(self.work_dir)))
        link.replace(self.folder)
        log.info("The model is ready: --model %s", self.folder)
