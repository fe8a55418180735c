"""Teranishi et al.'s three scorers and a POS tagger, on any encoder."""

from typing import Any

import torch
from torch import Tensor, nn

from conjsplit.tags import PENN_TAGS
from model_export.networks.base import IMPOSSIBLE, Network
from model_export.networks.encoders import RecurrentEncoder, TransformerEncoder

ENCODERS: dict[str, Any] = {"transformer": TransformerEncoder, "recurrent": RecurrentEncoder}
MAX_DISTANCE = 40


class PairScorer(nn.Module):
    """Describes every word as seen from a key, then scores pairs of words bilinearly.

    Unlike the paper's MLP over each pair, this never holds a vector for each pair.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.hidden = hidden
        self.word = nn.Linear(width, 3 * hidden)  # as a left end, as a right end, for likeness
        self.key = nn.Linear(3 * width, 3 * hidden)  # for the left, for the right, for on or off
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, hidden)
        self.likeness = nn.Linear(hidden, hidden, bias=False)
        self.ends = nn.Linear(hidden, 2 * hidden)  # as an inner end, as an outer end
        self.bilinear = nn.Parameter(torch.zeros(2, hidden, hidden))
        self.alone = nn.Parameter(torch.zeros(2, hidden, 1))
        self.on = nn.Linear(2 * hidden, 1)
        nn.init.normal_(self.distance.weight, std=0.1)

    def forward(self, states: Tensor, lengths: Tensor, keys: Tensor) -> tuple[Tensor, ...]:
        row, start, end = keys.unbind(1)  # each [keys]
        count, hidden = states.shape[1], self.hidden
        positions = torch.arange(count, device=states.device)
        is_left = positions < start[:, None]  # [keys, words]
        is_right = (positions >= end[:, None]) & (positions < lengths[row][:, None])
        around = torch.stack([(start - 1).clamp(min=0), start, end.clamp(max=count - 1)], 1)
        around = around + row[:, None] * count  # [keys, 3]: the word before, the key, the next

        key = self.key(states.flatten(0, 1)[around].flatten(1)[:, None])  # [keys, 1, 3 * hidden]
        key_left, key_right, key_on = key.split(hidden, -1)  # each [keys, 1, hidden]
        word = self.word(states)  # [batch, words, 3 * hidden]
        as_left, as_right, alike = word[row].split(hidden, -1)  # each [keys, words, hidden]
        beside = word.flatten(0, 1)[around][..., 2 * hidden :]  # [keys, 3, hidden]
        # Parallel conjuncts start alike and end alike, so compare across the key.
        left = is_left[..., None].to(states.dtype)
        across = beside[:, :1] + left * (beside[:, 2:] - beside[:, :1])
        offset = torch.where(is_left, positions - start[:, None], positions - end[:, None] + 1)
        seen = torch.relu(
            left * (as_left + key_left)
            + (1 - left) * (as_right + key_right)
            + self.likeness(alike * across)
            + self.distance(offset.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)
        )  # [keys, words, hidden]

        not_left = (~is_left)[:, :, None] * IMPOSSIBLE  # [keys, words, 1]
        not_right = (~is_right)[:, None, :] * IMPOSSIBLE  # [keys, 1, words]
        pairs = []
        for kind, ends in enumerate(torch.relu(self.ends(seen)).split(hidden, -1)):
            alone = ends @ self.alone[kind]  # [keys, words, 1]
            score = (ends @ (self.bilinear[kind] / hidden**0.5)) @ ends.transpose(1, 2)
            score = score + (alone + not_left) + (alone.transpose(1, 2) + not_right)
            pairs.append(score.flatten(1).log_softmax(1).view_as(score))

        best_left = (seen * left).amax(1)  # [keys, hidden]: is there a likely start?
        on = self.on(torch.cat([torch.relu(key_on[:, 0]), best_left], -1))
        return on[:, 0], *pairs


class PairNetwork(Network):
    outputs = ("on", "inner", "outer", "tags")
    max_pairs = 2_000_000

    def __init__(self, encoder: str, encoder_options: dict[str, Any], hidden: int) -> None:
        super().__init__()
        self.encoder = ENCODERS[encoder](**encoder_options)
        self.scorer = PairScorer(self.encoder.width, hidden)
        self.tagger = nn.Linear(self.encoder.width, len(PENN_TAGS))

    def forward(self, pieces: Tensor, words: Tensor, keys: Tensor) -> tuple[Tensor, ...]:
        lengths = self.lengths(words)
        states = self.encoder(pieces, words, lengths)
        return *self.scorer(states, lengths, keys), self.tagger(states).argmax(-1)
