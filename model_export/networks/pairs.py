"""Teranishi et al.'s three scorers and a POS tagger, on any encoder."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from conjsplit.tags import PENN_TAGS
from model_export.networks.base import IMPOSSIBLE, Network
from model_export.networks.encoders import RecurrentEncoder, TransformerEncoder

ENCODERS: dict[str, Any] = {"transformer": TransformerEncoder, "recurrent": RecurrentEncoder}
MAX_DISTANCE = 40


class _Bilinear(nn.Module):
    """Log probabilities of each pair of a left end and a right end."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.ends = nn.Linear(hidden, hidden)
        self.together = nn.Linear(hidden, hidden, bias=False)
        self.alone = nn.Linear(hidden, 1, bias=False)
        self.scale = hidden**-0.5
        nn.init.zeros_(self.together.weight)
        nn.init.zeros_(self.alone.weight)

    def forward(self, seen: Tensor, not_left: Tensor, not_right: Tensor) -> Tensor:
        ends = torch.relu(self.ends(seen))  # [keys, words, hidden]
        alone = self.alone(ends)  # [keys, words, 1]
        score = self.together(ends) @ ends.transpose(1, 2) * self.scale  # [keys, words, words]
        score = score + (alone + not_left) + (alone.transpose(1, 2) + not_right)
        return score.flatten(1).log_softmax(1).view_as(score)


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
        self.inner, self.outer = _Bilinear(hidden), _Bilinear(hidden)
        self.on = nn.Linear(2 * hidden, 1)
        nn.init.normal_(self.distance.weight, std=0.1)

    def forward(self, states: Tensor, lengths: Tensor, keys: Tensor) -> tuple[Tensor, ...]:
        row, start, end = keys.unbind(1)  # each [keys]
        count, hidden = states.shape[1], self.hidden
        positions = torch.arange(count, device=states.device)
        is_left = positions < start[:, None]  # [keys, words]
        is_right = (positions >= end[:, None]) & (positions < lengths[row][:, None])
        first = row[:, None] * count  # [keys, 1]: where its sentence starts among all words
        around = torch.stack([(start - 1).clamp(min=0), start, end.clamp(max=count - 1)], 1) + first

        # Both give three vectors each. Looking them up costs less than splitting and masking them.
        key = self.key(states.flatten(0, 1)[around].flatten(1)[:, None]).view(-1, hidden)
        word = self.word(states).view(-1, hidden)
        key_at = 3 * torch.arange(keys.shape[0], device=states.device)  # [keys]
        word_at, side = 3 * (first + positions), (~is_left).long()  # each [keys, words]
        # Parallel conjuncts start alike and end alike, so compare across the key.
        across = 3 * torch.where(is_left, around[:, 2:], around[:, :1])
        offset = torch.where(is_left, positions - start[:, None], positions - end[:, None] + 1)
        seen = torch.relu(
            embedding(word_at + side, word)
            + embedding(key_at[:, None] + side, key)
            + self.likeness(embedding(word_at + 2, word) * embedding(across + 2, word))
            + self.distance(offset.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)
        )  # [keys, words, hidden]

        not_left = (~is_left)[:, :, None] * IMPOSSIBLE  # [keys, words, 1]
        not_right = (~is_right)[:, None, :] * IMPOSSIBLE  # [keys, 1, words]
        inner, outer = (pair(seen, not_left, not_right) for pair in (self.inner, self.outer))
        best_left = (seen + not_left).amax(1)  # [keys, hidden]: is there a likely start?
        on = self.on(torch.relu(torch.cat([embedding(key_at + 2, key), best_left], -1)))
        return on[:, 0], inner, outer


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
