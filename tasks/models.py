"""Training and exporting a model."""

import json
import logging
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import luigi

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import TAGGER, open_model
from conjsplit.treebanks.catalog import DATASETS
from conjsplit.treebanks.gold import GoldSentence
from model_export.recipes import DISTILLED, TINY
from pipelines import storage
from tasks.base import Step, building, training_module
from tasks.distil import PUBLIC_TEXTS, SAMPLE, Distil
from tasks.recipe import RecipeStep
from tasks.tagging import TrainTagger

log = logging.getLogger(__name__)


class Train(RecipeStep):
    def tagger(self, parts: int = 0, part: int = 0) -> TrainTagger:
        return self.clone(TrainTagger, treebanks=self.settings.treebanks, parts=parts, part=part)

    def _jackknife(self) -> list[TrainTagger]:
        parts = min(self.jackknife, 2) if self.preset == TINY else self.jackknife
        return [self.tagger(parts, part) for part in range(parts * self.settings.needs_tagger)]

    def _distil(self) -> Distil:
        return self.clone(Distil, corpus=[str(SAMPLE)] if self.preset == TINY else PUBLIC_TEXTS)

    def data(self) -> list[Step]:
        """All that it requires but raw text."""
        taggers = [*self._jackknife(), self.tagger()] if self._jackknife() else []
        return [*self.extracts(self.settings.treebanks).values(), *taggers]

    def requires(self) -> list[Step]:
        return [*self.data(), *[self._distil()] * (DISTILLED in self.settings.mixture)]

    def ingredients(self) -> Any:
        vectors = storage.stat(self.word_vectors) if self.word_vectors else ()
        if vectors is None:
            raise ConjsplitError(f"There is no file {self.word_vectors}. Check --word-vectors.")
        return asdict(self.settings), vectors, self.folds, self.fold

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.folder / "history.json")  # the folder holds checkpoints too

    def run(self) -> None:
        training = self.corpora("train")
        if DISTILLED in self.settings.mixture:
            training[DISTILLED] = self._distil().sentences()
        training_module("training").train(self.settings, training, self.corpora("dev"), self.folder)

    def corpora(self, split: str) -> dict[str, list[GoldSentence]]:
        """With Stanza's tags in place of the gold ones, if the recipe trains on those."""
        names = self.settings.treebanks
        if not self._jackknife():
            return {name: self.gold(name, split) for name in names}
        taggers = self._jackknife() if split == "train" else [self.tagger()]
        return {name: [s for task in taggers for s in task.sentences(name)] for name in names}


class Export(RecipeStep):
    def requires(self) -> list[Step]:
        trained = self.clone(Train)
        return [trained, *trained.data(), *[trained.tagger()] * self.settings.needs_tagger]

    def run(self) -> None:
        trained, recipe = self.clone(Train), self.settings
        model = training_module("trained").TorchModel.load(trained.folder / "best.pt")
        training = {
            "recipe": asdict(recipe),
            "data": {name: DATASETS[name].commit for name in recipe.treebanks if name != TINY},
            "history": json.loads(Path(trained.output().path).read_text()),
        }
        with building(self.folder) as scratch:
            if recipe.needs_tagger:
                training["jackknife"] = self.jackknife
                shutil.copy(trained.tagger().folder / TAGGER, scratch)
            dev = trained.corpora("dev")
            training_module("export").export(model, self.label(), dev, training, scratch)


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


class Published(Step):
    """A link with a plain name to the model folder that the required task makes."""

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


class TrainExport(Published, RecipeStep):
    """Trains and exports a recipe, and points WORK_DIR/models/RECIPE at the result."""

    def requires(self) -> Export:
        return self.clone(Export)
