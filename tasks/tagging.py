"""Stanza taggers, for the recipes whose networks take POS tags."""

from typing import Any

import luigi

from conjsplit.grammar import PAPER
from conjsplit.treebanks.files import read_gold, write_gold
from conjsplit.treebanks.gold import GoldSentence, cut_out
from model_export.recipes import TINY
from tasks.base import building, training_module
from tasks.data import Extract
from tasks.recipe import TreebankStep

STEPS = 600
TINY_STEPS = 40


class TrainTagger(TreebankStep):
    """A tagger, and its tags for what it did not train on: a jackknife's part, or else dev."""

    parts = luigi.IntParameter(default=0)
    part = luigi.IntParameter(default=0)

    def label(self) -> str:
        return "-".join(self.treebanks)

    def requires(self) -> dict[str, Extract]:
        return self.extracts(list(self.treebanks))

    @property
    def _steps(self) -> int:
        return TINY_STEPS if TINY in self.treebanks else STEPS

    def ingredients(self) -> Any:
        return self._steps, self.parts, self.part, self.folds, self.fold

    def run(self) -> None:
        tagging = training_module("tagging")
        training, dev, unseen = [], [], {}
        for name in self.treebanks:
            unseen[name], seen = self.gold(name, "dev"), self.gold(name, "train")
            dev += unseen[name]
            if self.parts:
                unseen[name], seen = cut_out(seen, self.part, self.parts)
            training += seen
        with building(self.folder) as scratch:
            tagging.train_tagger(training, dev, self._steps, scratch)
            for name, sentences in unseen.items():
                parsed = [sentence for sentence in sentences if PAPER.keys(sentence.folded)]
                tagging.retag(parsed, scratch)  # no network sees the others' tags
                write_gold(sentences, scratch / f"{name}.jsonl")

    def sentences(self, name: str) -> list[GoldSentence]:
        return list(read_gold(self.folder / f"{name}.jsonl"))
