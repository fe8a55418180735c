"""The parameters that say what to train, and on what."""

from dataclasses import replace

import luigi

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import DEFAULT_MODEL
from conjsplit.treebanks.gold import GoldSentence, cut_out
from model_export.recipes import RECIPES, TINY, Recipe, get_recipe
from tasks.base import ListParameter, Step
from tasks.data import Extract, require_trainable

_DEV_PARTS = 10  # under cross-validation, one part of a fold's training data is its dev split


class TreebankStep(Step):
    treebanks = ListParameter(description="to train on (default: the recipe's)")
    folds = luigi.IntParameter(default=0, description="for CrossValidate")
    fold = luigi.IntParameter(default=0)

    def extracts(self, names: list[str]) -> dict[str, Extract]:
        return {name: self.clone(Extract, dataset=name) for name in names}

    def gold(self, name: str, split: str) -> list[GoldSentence]:
        """Folds are cut from the training and dev splits, so the test split stays unseen."""
        extract = self.clone(Extract, dataset=name)
        if not self.folds:
            return extract.sentences(split)
        test, rest = cut_out(
            extract.sentences("train") + extract.sentences("dev"), self.fold, self.folds
        )
        dev, train = cut_out(rest, 0, _DEV_PARTS)
        return {"train": train, "dev": dev, "test": test}[split]


class RecipeStep(TreebankStep):
    recipe = luigi.Parameter(default=DEFAULT_MODEL, description=", ".join(RECIPES))
    preset = luigi.Parameter(default="full", description="full, small, or tiny: a minute, offline")
    seed = luigi.IntParameter(default=Recipe.seed)
    epochs = luigi.IntParameter(default=0, description="(default: the recipe's)")
    share = luigi.FloatParameter(default=1.0, description="of the usual data, in each epoch")
    teacher = luigi.Parameter(default=DEFAULT_MODEL, description="what `fast` learns from")
    ablation = luigi.Parameter(default="", description="a variant of a paper's recipe")
    encoder = luigi.Parameter(default="", description="for conjr: a BERT's name or folder")
    fine_tune = luigi.BoolParameter(description="for conjr: train the encoder too")
    word_vectors = luigi.Parameter(default="", description="a GloVe or word2vec file")
    jackknife = luigi.IntParameter(default=10, description="parts for Stanza's tags; 0 for gold")

    @property
    def settings(self) -> Recipe:
        recipe = get_recipe(self.recipe, self.preset, self.ablation)
        recipe = recipe.with_encoder(self.encoder, self.fine_tune)
        if self.epochs < 0 or self.share <= 0 or self.jackknife < 0 or self.jackknife == 1:
            raise ConjsplitError(
                "Give --epochs and --share numbers above 0, and --jackknife 0 or at least 2."
            )
        if self.word_vectors and (
            not recipe.needs_tagger or recipe.word_vectors or recipe.pretrained
        ):
            raise ConjsplitError(f"{self.label()} takes no word vectors. Leave out --word-vectors.")
        require_trainable(self.treebanks)
        if self.treebanks and self.preset != TINY:
            recipe = recipe.on_treebanks(self.treebanks)
        return replace(
            recipe.with_share(self.share),
            seed=self.seed,
            epochs=self.epochs or recipe.epochs,
            word_vectors=recipe.word_vectors or self.word_vectors,
        )

    def label(self) -> str:
        preset = self.preset if self.preset != "full" else ""
        return "-".join(filter(None, (self.recipe, preset, self.ablation)))
