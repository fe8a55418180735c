"""Scoring models: on test splits, side by side, and by cross-validation."""

import json
import logging
import time
from collections import deque
from itertools import product
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import luigi

from conjsplit import Splitter
from conjsplit.errors import ConjsplitError
from conjsplit.grammar import PAPER
from conjsplit.metrics import MEASURES
from conjsplit.model_folder import DEFAULT_MODEL, open_model
from conjsplit.settings import require_choice
from conjsplit.treebanks.catalog import DATASETS
from conjsplit.treebanks.gold import GoldSentence, keep_paper_coordinators
from model_export.recipes import TINY
from pipelines.local_workers import available_cores
from tasks.base import ListParameter, Step, building
from tasks.models import ModelStep
from tasks.recipe import RecipeStep

log = logging.getLogger(__name__)
_TIMED_SENTENCES = 200  # of each treebank


class Evaluate(ModelStep):
    """Scores on the treebanks that are named, or else on every public one."""

    split = luigi.Parameter(default="test")
    test_sets = ListParameter(description="to score on (default: --treebanks, or all public ones)")
    paper_coordinators = luigi.BoolParameter()

    def label(self) -> str:
        return Path(self.model).name or super().label()

    def names(self) -> list[str]:
        public = [name for name, dataset in DATASETS.items() if dataset.repository]
        names = [
            n for n in self.treebanks or public if self.folds or self.split in DATASETS[n].splits
        ]
        for name in self.test_sets:
            having = tuple(n for n, dataset in DATASETS.items() if self.split in dataset.splits)
            require_choice(f"A set with a {self.split} split", name, having)
        return [TINY] if self.preset == TINY else [*self.test_sets] or names

    def requires(self) -> list[Step]:
        require_choice("The split", self.split, ("dev", "test"))
        if not self.model:
            _ = self.settings  # checks the parameters
        return [*self.exports(), *self.extracts(self.names()).values()]

    def ingredients(self) -> Any:
        how = (self.split, self.paper_coordinators, not self.jackknife, self.folds, self.fold)
        return super().ingredients(), how, MEASURES

    def sentences(self, name: str) -> list[GoldSentence]:
        sentences = self.gold(name, self.split)
        return [*map(keep_paper_coordinators, sentences)] if self.paper_coordinators else sentences

    def run(self) -> None:
        from conjsplit.evaluation import coordinations_of, parse_gold, tag_accuracy
        from conjsplit.parser import load_parser
        from conjsplit.scorecard import scorecard

        parser, _ = load_parser(self.model_path, "auto", available_cores())
        gold_tags = not (self.jackknife or parser.model.tags_itself)
        scores = {}
        for name in self.names():
            sentences = self.sentences(name)
            parses = parse_gold(parser, sentences, gold_tags)
            scores[name] = scorecard(sentences, coordinations_of(parses))
            scores[name]["tag_accuracy"] = tag_accuracy(sentences, parses)
            log.info("%s %s: exact F1 %s", name, self.split, scores[name]["exact"]["f1"])
        with building(self.folder) as scratch:
            (scratch / "scores.json").write_text(json.dumps(scores, indent=1))

    def scores(self) -> dict[str, Any]:
        return json.loads((self.folder / "scores.json").read_text())


class _Table(RecipeStep):
    """Prints its result, so it runs every time. Only the paper's five coordinators count."""

    def complete(self) -> bool:
        return False

    def evaluation(self, **parameters: Any) -> Evaluate:
        return self.clone(Evaluate, paper_coordinators=True, **parameters)


class Compare(_Table):
    """Trains recipes, and prints the paper's table for each, then one table of them all."""

    recipe = luigi.Parameter(default="", description="to train (default: accurate, if no --models)")
    recipes = ListParameter(description="several to train")
    models = ListParameter(description="bundled names or folders, to score beside them")
    ablations = ListParameter(description="each adds a row to each recipe")
    split = luigi.Parameter(default="test", description="or dev")
    test_sets = Evaluate.test_sets

    def requires(self) -> list[Evaluate]:
        recipes = self.recipes or [self.recipe or DEFAULT_MODEL]
        if self.models and not (self.recipes or self.recipe or self.ablation or self.ablations):
            recipes = []
        trained = product(recipes, (self.ablation, *self.ablations))
        return [self.evaluation(recipe=name, ablation=part) for name, part in trained] + [
            self.evaluation(model=model) for model in self.models
        ]

    def run(self) -> None:
        from conjsplit.scorecard import as_text

        names = self.requires()[0].names()
        rows = [["Model", *(f"Exact / conjunct F1, {name}" for name in names)]]
        rows[0] += ["Training minutes", "Sentences per CPU second", "Tags right"]
        rows.append(["---"] * len(rows[0]))
        for task in self.requires():
            cards = task.scores()
            for name, card in cards.items():
                print(f"== {task.label()} on {name} {self.split}\n{as_text(card)}\n")
            history = open_model(task.model_path).description["training"]["history"]
            rows.append(
                [
                    task.label(),
                    *(f"{c['exact']['f1']} / {c['conjunct']['f1']}" for c in cards.values()),
                    f"{history[-1]['seconds'] / 60:.1f}",
                    f"{_speed(task):.0f}",
                    " / ".join(str(card["tag_accuracy"]) for card in cards.values()),
                ]
            )
        print("\n".join(f"| {' | '.join(row)} |" for row in rows))


def _speed(task: Evaluate) -> float:
    """Sentences with a coordinator, from text to splits, tagging included."""
    texts = []
    for name in task.names():
        own = [" ".join(s.words) for s in task.sentences(name) if PAPER.keys(s.folded)]
        texts += own[:: len(own) // _TIMED_SENTENCES + 1]
    splitter = Splitter(task.model_path, device="cpu")
    deque(splitter.split(texts[::5], lines=True), 0)  # loads the chart, if it needs one
    began = time.process_time()
    deque(splitter.split(texts, lines=True), 0)
    return len(texts) / (time.process_time() - began)


class CrossValidate(_Table):
    """Trains and scores a recipe once for each fold, and prints the mean and the deviation."""

    folds = luigi.IntParameter(default=5)

    def requires(self) -> list[Evaluate]:
        if self.folds < 2:
            raise ConjsplitError(f"The folds are {self.folds}. Give --folds 2 or more.")
        treebanks = self.treebanks or [name for name in self.settings.treebanks if name != TINY]
        return [self.evaluation(treebanks=treebanks, fold=fold) for fold in range(self.folds)]

    def run(self) -> None:
        folds = [task.scores() for task in self.requires()]
        for name in folds[0]:
            print(f"== {self.label()} on {name}, {self.folds} folds")
            for measure in MEASURES:
                cells = []
                for score in ("precision", "recall", "f1"):
                    values = [fold[name][measure][score] for fold in folds]
                    cells.append(f"{score} {mean(values):.1f} ± {stdev(values):.1f}")
                print(f"{measure:10}{'   '.join(cells)}")
