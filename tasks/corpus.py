"""Running a corpus, and the whole pipeline."""

import logging
from typing import Any

import luigi

from conjsplit.model_folder import open_model
from model_export.recipes import TINY
from pipelines import storage
from pipelines.layout import Layout
from pipelines.shards import find_inputs
from tasks.base import ListParameter, Step
from tasks.data import Fetch
from tasks.distil import SAMPLE
from tasks.models import ModelStep
from tasks.scores import Evaluate

log = logging.getLogger(__name__)


class CorpusStep(ModelStep):
    """Its output is the user's folder, so a stamp there says what it was made from."""

    corpus = ListParameter(description="files, folders or globs")
    destination = luigi.Parameter(default="out")
    overwrite = luigi.BoolParameter(description="replace a run that these tasks did not finish")

    @property
    def layout(self) -> Layout:
        return Layout(storage.absolute(self.destination))

    @property
    def stamp(self) -> str:
        return f"{self.layout.state}/{self.task_family}.json"

    def is_stamped(self, *needed: str) -> bool:
        paths = (self.stamp, self.layout.manifest, *needed)
        return (
            all(map(storage.stat, paths)) and self.layout.read_json(self.stamp) == self._stamped()
        )

    def write_stamp(self) -> None:
        self.layout.write_json(self.stamp, self._stamped())

    def _stamped(self) -> dict[str, str]:
        finished = self.layout.read_json(self.layout.manifest)["finished"]
        return {"fingerprint": self.fingerprint, "finished": finished}


class RunCorpus(CorpusStep):
    def _craft(self) -> list[Fetch]:
        return [] if self.corpus or self.preset == TINY else [self.clone(Fetch, dataset="craft")]

    def _inputs(self) -> list[str]:
        articles = [f"{craft.folder}/articles/txt/*.txt" for craft in self._craft()]
        return list(self.corpus) or articles or [str(SAMPLE)]

    def requires(self) -> list[Step]:
        return [*self.exports(), *self._craft()]

    def ingredients(self) -> Any:
        return super().ingredients(), find_inputs(self.corpus, self.layout.root)

    def complete(self) -> bool:
        self.ingredients()  # a missing input should stop us before an hour of training
        return self.is_stamped(self.layout.success)

    def run(self) -> None:
        from pipelines.run import RunRequest, run_corpus

        is_ours = False  # a folder that the user has run into since is theirs
        if storage.stat(self.stamp) and storage.stat(self.layout.manifest):
            is_ours = self.layout.read_json(self.stamp)["finished"] == self._stamped()["finished"]
        overwrite = self.overwrite or is_ours
        run_corpus(
            RunRequest(self._inputs(), self.destination, self.model_path, overwrite=overwrite)
        )
        self.write_stamp()


class Report(CorpusStep):
    def requires(self) -> tuple[RunCorpus, Evaluate]:
        return self.clone(RunCorpus), self.clone(Evaluate)

    def complete(self) -> bool:
        return all(task.complete() for task in self.requires()) and self.is_stamped(
            self.layout.report
        )

    def run(self) -> None:
        from pipelines.report import write_report

        history = open_model(self.model_path).description["training"]["history"]
        training = {"history": history, "scores": self.requires()[1].scores()}
        log.info("The report is ready: %s", write_report(self.destination, training))
        self.write_stamp()


class FullPipeline(ModelStep):
    """Fetch, extract, train, export, evaluate, run the corpus, and report."""

    # These hide Luigi's methods of the same names, which a task that only wraps others never calls.
    input = ListParameter(description="the corpus (default: CRAFT's articles)")  # type: ignore[assignment]
    output = luigi.Parameter(default="out", description="a folder for the tables and the report")  # type: ignore[assignment]
    overwrite = CorpusStep.overwrite

    def requires(self) -> Report:
        return self.clone(Report, corpus=self.input, destination=self.output)

    def complete(self) -> bool:
        return self.requires().complete()
