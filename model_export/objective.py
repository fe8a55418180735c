"""The training loss, and the parameters that only training uses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from model_export.examples import UNKNOWN, Batch
from model_export.networks.pairs import IMPOSSIBLE, Outputs, PairNetwork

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
    def __init__(self, network: PairNetwork) -> None:
        super().__init__()
        self.network = network
        self.structure = StructureHeads(network.encoder.width)
        # Lets a treebank with its own conventions teach without imposing them. Row 0 stays zero.
        self.dialects = nn.Embedding(2, network.encoder.width, padding_idx=0)
        nn.init.zeros_(self.dialects.weight)

    def forward(self, batch: Batch) -> Tensor:
        states, lengths = self.network.encode(batch.pieces, batch.words)
        states = states + self.dialects(batch.dialects)[:, None]
        outputs = self.network.score(states, lengths, batch.keys)
        pointers = self.structure(states, lengths)  # [batch, 3, words, words]
        loss = (
            coordination_loss(outputs, batch)
            + TAG_WEIGHT * _cross_entropy(outputs.tags, batch.word_targets[:, 0])
            + STRUCTURE_WEIGHT * _cross_entropy(pointers, batch.word_targets[:, 1:])
        )
        return loss * PIECES_PER_LINK / batch.pieces.numel()


def coordination_loss(outputs: Outputs, batch: Batch) -> Tensor:
    """The paper's three local losses. A pair loss takes the summed probability of allowed pairs."""
    known = batch.on != UNKNOWN
    loss = functional.binary_cross_entropy_with_logits(
        outputs.on[known], batch.on[known].float(), reduction="sum"
    )
    for scores, allowed in ((outputs.inner, batch.inner), (outputs.outer, batch.outer)):
        loss = loss - scores[batch.linked].masked_fill(~allowed, IMPOSSIBLE).logsumexp((1, 2)).sum()
    return loss


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="sum")
