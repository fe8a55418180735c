"""The training loss, and the parameters that only training uses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from model_export.crf import crf_loss
from model_export.examples import UNKNOWN, Batch
from model_export.networks.base import IMPOSSIBLE, Network
from model_export.networks.pairs import PairNetwork

TAG_WEIGHT = 0.15
STRUCTURE_WEIGHT = 0.08
PIECES_PER_LINK = 25  # about; keeps the loss near one per link whatever the batch holds


class StructureHeads(nn.Module):
    """Each word points at the end of the widest phrase it opens, the start of the widest that it
    closes, and its dependency head. Every word then teaches syntax, not only the few conjuncts."""

    def __init__(self, width: int, hidden: int = 64, reach: int = 32) -> None:
        super().__init__()
        self.hidden, self.reach = hidden, reach
        self.project = nn.Linear(width, 3 * 2 * hidden)
        self.distance = nn.Linear(hidden, 2 * reach + 1)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        batch, count, _ = states.shape
        projected = self.project(states).view(batch, count, 2, 3, self.hidden)
        source, target = projected.permute(2, 0, 3, 1, 4)  # each [batch, 3, words, hidden]
        source = functional.gelu(source)
        positions = torch.arange(count, device=states.device)
        offsets = (positions - positions[:, None]).clamp(-self.reach, self.reach) + self.reach
        near = self.distance(source).gather(3, offsets.expand(batch, 3, -1, -1))
        padding = (positions >= lengths[:, None])[:, None, None] * IMPOSSIBLE
        return source @ target.transpose(2, 3) / self.hidden**0.5 + near + padding


class Objective(nn.Module):
    """The coordination loss alone."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> Tensor:
        return self.summed(batch) * PIECES_PER_LINK / batch.inputs["pieces"].numel()

    def summed(self, batch: Batch) -> Tensor:
        outputs = dict(zip(self.network.outputs, self.network(**batch.inputs), strict=True))
        if "labels" in outputs:
            return crf_loss(batch.examples, outputs["labels"], outputs["steps"][0])
        return coordination_loss(batch, **outputs)


class MultitaskObjective(Objective):
    """With POS tags and sentence structure as further tasks."""

    network: PairNetwork

    def __init__(self, network: PairNetwork) -> None:
        super().__init__(network)
        self.structure = StructureHeads(network.encoder.width)
        # Lets a treebank with its own conventions teach without imposing them. Row 0 stays zero.
        self.dialects = nn.Embedding(2, network.encoder.width, padding_idx=0)
        nn.init.zeros_(self.dialects.weight)

    def summed(self, batch: Batch) -> Tensor:
        pieces, words, keys = batch.inputs.values()
        lengths = self.network.lengths(words)
        states = self.network.encoder(pieces, words, lengths)
        states = states + self.dialects(batch.dialects)[:, None]
        on, inner, outer = self.network.scorer(states, lengths, keys)
        pointers = self.structure(states, lengths)  # [batch, 3, words, words]
        return (
            coordination_loss(batch, on, outer, inner)
            + TAG_WEIGHT * _cross_entropy(self.network.tagger(states), batch.word_targets[:, 0])
            + STRUCTURE_WEIGHT * _cross_entropy(pointers, batch.word_targets[:, 1:])
        )


def objective_for(network: Network) -> Objective:
    return MultitaskObjective(network) if isinstance(network, PairNetwork) else Objective(network)


def coordination_loss(
    batch: Batch, on: Tensor, outer: Tensor, inner: Tensor | None = None
) -> Tensor:
    """The paper's three local losses. A pair loss takes the summed probability of allowed pairs."""
    known = batch.on != UNKNOWN
    loss = functional.binary_cross_entropy_with_logits(
        on[known], batch.on[known].float(), reduction="sum"
    )
    for scores, allowed in ((inner, batch.inner), (outer, batch.outer)):
        if scores is not None:
            loss -= scores[batch.linked].masked_fill(~allowed, IMPOSSIBLE).logsumexp((1, 2)).sum()
    return loss


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="sum")
