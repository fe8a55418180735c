"""Training a finished model further, on raw text, on trees, or on both."""

import json
import logging
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import luigi

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import PARAMETERS, open_model
from conjsplit.treebanks.catalog import DATASETS
from conjsplit.treebanks.files import read_treebank
from conjsplit.treebanks.gold import GoldSentence, cut_out
from model_export.recipes import DISTILLED, OWN_TREES, Recipe, further_training
from pipelines import storage
from pipelines.shards import find_inputs
from tasks.base import ListParameter, Step, building, training_module
from tasks.data import Extract, require_trainable
from tasks.distil import Distil, TextStep
from tasks.models import Published

log = logging.getLogger(__name__)
Corpora = dict[str, list[GoldSentence]]
_DEV_PARTS = 10  # one part of the user's data is held out
_FEWEST_SENTENCES = 20  # with a coordination


class AdaptStep(TextStep):
    model = luigi.Parameter(default="fast", description="to start from: a bundled name or a folder")
    trees = ListParameter(description="files of bracketed trees, GENIA XML or CoNLL-U")
    treebanks = ListParameter(description="public ones to mix in, so that they are not forgotten")
    epochs = luigi.IntParameter(default=3)
    seed = luigi.IntParameter(default=Recipe.seed)
    name = luigi.Parameter(default="adapted", description="of the new model")

    def label(self) -> str:
        if not re.fullmatch(r"\w[\w.-]*", self.name):
            raise ConjsplitError(f"The name {self.name!r} cannot be a folder's. Give a plain word.")
        return self.name

    @property
    def settings(self) -> Recipe:
        if not (self.corpus or self.trees) or self.epochs < 1:
            raise ConjsplitError("Give --corpus, --trees or both, and --epochs a number above 0.")
        require_trainable(self.treebanks)
        start = open_model(self.model)
        if PARAMETERS not in start.files:
            raise ConjsplitError(
                f"Training cannot go on from {self.model}, which has no {PARAMETERS}. "
                "Start from accurate or fast, or from a model that their recipes made."
            )
        own = [*[DISTILLED] * bool(self.corpus), *[OWN_TREES] * bool(self.trees)]
        recipe = further_training(
            start.description["training"]["recipe"]["name"], self.treebanks, own
        )
        return replace(recipe, epochs=self.epochs, seed=self.seed)


class TrainFurther(AdaptStep):
    def requires(self) -> list[Step]:
        _ = self.settings  # checks the parameters
        extracts = [self.clone(Extract, dataset=name) for name in self.treebanks]
        return [*extracts, *[self.clone(Distil)] * bool(self.corpus)]

    def _tree_files(self) -> list[storage.FileInfo]:
        return find_inputs(self.trees, storage.absolute(self.work_dir))

    def ingredients(self) -> Any:
        return asdict(self.settings), open_model(self.model).checksum, self._tree_files()

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.folder / "history.json")  # the folder holds checkpoints too

    def run(self) -> None:
        start = training_module("parameters").restore(self.model)
        training_module("training").train(self.settings, *self.corpora(), self.folder, start)

    def corpora(self) -> tuple[Corpora, Corpora]:
        """For training, and for dev. The teacher's labels serve as dev only if there is no gold."""
        extracts = {name: self.clone(Extract, dataset=name) for name in self.treebanks}
        training, dev = (
            {name: task.sentences(split) for name, task in extracts.items()}
            for split in ("train", "dev")
        )
        if self.trees:
            trees = [s for file in self._tree_files() for s in read_treebank(Path(file.path))]
            dev[OWN_TREES], training[OWN_TREES] = _held_out(trees, "--trees")
        if self.corpus:
            training[DISTILLED] = self.clone(Distil).sentences()
            if not dev:
                dev[DISTILLED], training[DISTILLED] = _held_out(training[DISTILLED], "--corpus")
        return training, dev


def _held_out(
    sentences: list[GoldSentence], flag: str
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    coordinated = [sentence for sentence in sentences if sentence.coordinations]
    if len(coordinated) < _FEWEST_SENTENCES:
        raise ConjsplitError(
            f"{flag} gives {len(coordinated)} sentences with a coordination. "
            f"Give at least {_FEWEST_SENTENCES}; hundreds do more good."
        )
    plain = [sentence for sentence in sentences if not sentence.coordinations]
    (dev, rest), (plain_dev, plain_rest) = (cut_out(s, 0, _DEV_PARTS) for s in (coordinated, plain))
    return dev + plain_dev, rest + plain_rest


class ExportAdapted(AdaptStep):
    def requires(self) -> TrainFurther:
        return self.clone(TrainFurther)

    def run(self) -> None:
        trained, start = self.requires(), open_model(self.model)
        model = training_module("trained").TorchModel.load(trained.folder / "best.pt")
        training, dev = trained.corpora()
        record = {
            "recipe": asdict(self.settings),
            "data": {name: DATASETS[name].commit for name in self.treebanks},
            "history": json.loads(Path(trained.output().path).read_text()),
            "started_from": start.description["training"],
        }
        with building(self.folder) as scratch:
            training_module("export").export(
                model,
                self.label(),
                dev,
                record,
                scratch,
                spare=[sentence for corpus in training.values() for sentence in corpus],
                old_calibration=start.description["calibration"],
            )


class Adapt(Published, AdaptStep):
    """Distils or fine-tunes a model on your data, and points WORK_DIR/models/NAME at the result."""

    def requires(self) -> ExportAdapted:
        return self.clone(ExportAdapted)
