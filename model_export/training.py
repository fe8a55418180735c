"""The trainer that every recipe shares: seeded, resumable, and selected on dev."""

import json
import logging
import random
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from tqdm import tqdm

from conjsplit.features import MAX_PIECES
from conjsplit.metrics import exact_f1
from conjsplit.treebanks.gold import GoldSentence
from model_export.examples import Example, by_length, make_batch, make_example
from model_export.frozen import KnownVectors
from model_export.initial import initial_model
from model_export.objective import objective_for
from model_export.present_tense import present_tense_copies
from model_export.recipes import DISTILLED, Recipe
from model_export.trained import TorchModel

log = logging.getLogger(__name__)
Corpora = dict[str, list[GoldSentence]]

CHECKPOINT_SECONDS = 120
WARMUP_SHARE = 0.05
DEV_SENTENCES = 600  # of each treebank, after each epoch
OWN_DIALECT = {"genia"}  # tags names as common nouns, and brackets noun phrases its own way


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0
    history: list[dict[str, Any]] = field(default_factory=list)


def train(
    recipe: Recipe, training: Corpora, dev: Corpora, folder: Path, start: TorchModel | None = None
) -> None:
    """Write `best.pt` and `history.json` in the folder, going on from its checkpoint if any."""
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    model = start or initial_model(recipe, [s for corpus in training.values() for s in corpus])
    epochs = _schedule(recipe, model, training)
    trainer = _Trainer(recipe, model, sum(map(len, epochs)), folder / "checkpoint.pt")
    progress = trainer.progress
    dev = {name: sample_with_keys(model, corpus, DEV_SENTENCES) for name, corpus in dev.items()}
    if start and not progress.step:
        log.info("Before training: exact F1 %s", _scores(model, dev))
    if recipe.encoder_options.get("frozen"):
        began = time.monotonic()
        seen = [example.features for epoch in epochs for batch in epoch for example in batch]
        seen += [model.features(s.words, s.tags) for corpus in dev.values() for s in corpus]
        model.known = KnownVectors(model.network.encoder, seen, folder.with_name("vectors"))
        progress.seconds += time.monotonic() - began

    with tqdm(total=trainer.steps, initial=progress.step, unit="step", disable=None) as bar:
        for epoch in range(len(progress.history), len(epochs)):
            for examples in epochs[epoch][progress.step - sum(map(len, epochs[:epoch])) :]:
                trainer.step(examples)
                bar.update()
            scores = _scores(model, dev)
            if all(mean(scores.values()) >= mean(e["dev"].values()) for e in progress.history):
                model.save(folder / "best.tmp")
                (folder / "best.tmp").replace(folder / "best.pt")
            loss = round(progress.loss_sum / len(epochs[epoch]), 4)
            progress.history.append(
                {
                    "epoch": epoch + 1,
                    "seconds": round(progress.seconds),
                    "loss": loss,
                    "dev": scores,
                }
            )
            progress.loss_sum = 0.0
            trainer.save()
            log.info("Epoch %d of %d: loss %s, exact F1 %s", epoch + 1, len(epochs), loss, scores)
    (folder / "history.tmp").write_text(json.dumps(progress.history, indent=1))
    (folder / "history.tmp").replace(folder / "history.json")
    trainer.checkpoint.unlink(missing_ok=True)


def _scores(model: TorchModel, dev: Corpora) -> dict[str, float]:
    return {name: round(exact_f1(corpus, model.parse(corpus)), 2) for name, corpus in dev.items()}


def sample_with_keys(
    model: TorchModel, corpus: list[GoldSentence], size: int
) -> list[GoldSentence]:
    usable = [s for s in corpus if len(s.words) < MAX_PIECES - 1 and model.grammar.keys(s.folded)]
    return random.Random(0).sample(usable, min(size, len(usable)))


def _schedule(recipe: Recipe, model: TorchModel, training: Corpora) -> list[list[list[Example]]]:
    """Every batch of every epoch. A treebank weighted below 1 is rotated through, not redrawn."""
    rng = random.Random(recipe.seed)
    drawn: list[list[Example]] = [[] for _ in range(recipe.epochs)]
    for name, weights in recipe.mixture.items():
        corpus = training[name]
        if name == DISTILLED and recipe.present_tense:
            corpus = corpus + present_tense_copies(corpus, recipe.present_tense, rng)
        examples = [
            make_example(sentence, model, int(name in OWN_DIALECT))
            for sentence in corpus
            if len(sentence.words) < MAX_PIECES - 1
        ]
        for has_keys, weight in zip((True, False), weights, strict=True):
            pool = [example for example in examples if bool(example.on) == has_keys]
            rng.shuffle(pool)
            size = round(weight * len(pool))
            for epoch, chosen in enumerate(drawn):
                chosen += [pool[(epoch * size + at) % len(pool)] for at in range(size)]
    return [by_length(chosen, recipe.batch_pieces, rng) for chosen in drawn]


class _Trainer:
    def __init__(self, recipe: Recipe, model: TorchModel, steps: int, checkpoint: Path) -> None:
        self.recipe, self.steps, self.checkpoint = recipe, steps, checkpoint
        self.model = model
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self.objective = objective_for(model.network).to(device)
        self.parameters = [p for p in self.objective.parameters() if p.requires_grad]
        pretrained = set(model.network.encoder.pretrained_part().parameters())
        groups = [
            [p for p in self.parameters if (p in pretrained) == side] for side in (True, False)
        ]
        self.optimizer = torch.optim.AdamW(
            [{"params": group} for group in groups], betas=(0.9, 0.98), fused=True
        )
        self.progress = Progress()
        if checkpoint.exists():
            stored = torch.load(checkpoint, map_location="cpu", weights_only=True)
            self.objective.load_state_dict(stored["weights"])
            self.optimizer.load_state_dict(stored["optimizer"])
            self.progress = Progress(**stored["progress"])
            log.info("Going on from step %d of %d", self.progress.step, steps)
        self.saved_at = time.monotonic()

    def step(self, examples: list[Example]) -> None:
        began = time.monotonic()
        done = (self.progress.step + 1) / (self.steps + 1)
        scale = min(done / WARMUP_SHARE, (1 - done) / (1 - WARMUP_SHARE))
        rates = (self.recipe.pretrained_rate, self.recipe.head_rate)
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * scale
        # Seeding each step makes a resumed run equal an unbroken one.
        torch.manual_seed(self.recipe.seed * 1_000_003 + self.progress.step)

        batch = make_batch(examples, self.model)
        pieces = batch.inputs["pieces"]
        hidden = torch.rand(pieces.shape, device=pieces.device) < self.recipe.piece_dropout
        pieces.masked_fill_(hidden & (pieces > 0), self.model.featurizer.unknown)
        loss = self.objective.train()(batch)
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, self.recipe.max_gradient, foreach=True)
        self.optimizer.step()

        self.progress.step += 1
        self.progress.loss_sum += loss.item()
        self.progress.seconds += time.monotonic() - began
        if time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
            self.save()
            log.info("Step %d of %d", self.progress.step, self.steps)

    def save(self) -> None:
        state = {
            "weights": self.objective.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "progress": asdict(self.progress),
        }
        torch.save(state, self.checkpoint.with_suffix(".tmp"))
        self.checkpoint.with_suffix(".tmp").replace(self.checkpoint)
        self.saved_at = time.monotonic()
