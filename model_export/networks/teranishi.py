"""The networks of Teranishi et al. (2019): their own, and their baseline after their 2017 paper."""

from typing import Any

import torch
from torch import Tensor, nn

from conjsplit.features import TAG_INPUTS
from model_export.networks.base import IMPOSSIBLE, Network
from model_export.networks.encoders import BiLSTM, Dropout, bert_states, make_bert, pick

_CHARACTER_WIDTH = 10
_CHARACTER_WINDOW = 5


class WordEncoder(nn.Module):
    """Word, POS and character-CNN embeddings under stacked BiLSTMs. A width of 0 leaves one out.

    With `bert`, a frozen contextual encoder stands in for the word vectors.
    """

    def __init__(
        self,
        vocabulary: int,
        word: int,
        pos: int,
        characters: int,
        hidden: int,
        layers: int,
        dropout: float,
        bert: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.words = make_bert(bert) if bert else nn.Embedding(vocabulary, word)
        self.pos = nn.Embedding(len(TAG_INPUTS), pos) if pos else None
        self.characters = nn.Embedding(256, _CHARACTER_WIDTH) if characters else None
        if characters:
            self.convolution = nn.Conv1d(
                _CHARACTER_WIDTH, characters, _CHARACTER_WINDOW, padding=_CHARACTER_WINDOW // 2
            )
        first = (bert["hidden_size"] if bert else word) + pos + characters
        self.layers = nn.ModuleList(
            BiLSTM(self.width if at else first, hidden) for at in range(layers)
        )
        self.dropout = Dropout(dropout)

    def start_from(self, pretrained: Any) -> None:
        """A table of word vectors, or a BERT-style model."""
        if isinstance(self.words, nn.Embedding):
            self.words.weight.data = pretrained
        else:
            self.words.load_state_dict(pretrained.state_dict())
            self.words.requires_grad_(False)

    def pretrained_part(self) -> nn.Module:
        return self.words

    def forward(
        self, pieces: Tensor, words: Tensor, pos: Tensor, characters: Tensor, lengths: Tensor
    ) -> Tensor:
        if isinstance(self.words, nn.Embedding):
            parts = [self.words(pieces.gather(1, words[:, 0]))]  # each [batch, words, its width]
        else:
            parts = [bert_states(self.words.eval(), pieces, words)]
        if self.pos:
            parts.append(self.pos(pos))
        if self.characters:
            spelled = self.characters(characters.flatten(0, 1))  # [batch * words, bytes, width]
            pooled = self.convolution(spelled.transpose(1, 2)).amax(2)
            parts.append(pooled.view(words.shape[0], words.shape[2], -1))
        states = torch.cat(parts, -1)
        for layer in self.layers:
            states = layer(self.dropout(states), lengths)
        return self.dropout(states)  # [batch, words, width]


class Pairs:
    """Each word left of a key with each word right of it, in one flat list without padding."""

    def __init__(self, keys: Tensor, lengths: Tensor, count: int) -> None:
        self.row, self.start, self.end = keys.unbind(1)  # each [keys]
        self.positions = torch.arange(count, device=keys.device)
        self.is_left = self.positions < self.start[:, None]  # [keys, words]
        self.is_word = self.positions < lengths[self.row][:, None]
        is_right = (self.positions >= self.end[:, None]) & self.is_word
        self._allowed = self.is_left[:, :, None] & is_right[:, None]  # [keys, words, words]
        self._flat = self._allowed.flatten().nonzero()[:, 0]  # [pairs]
        key = torch.div(self._flat, count * count, rounding_mode="trunc")
        self._left = torch.div(self._flat, count, rounding_mode="trunc")
        self._right = key * count + self._flat - self._left * count

    def ends(self, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        """[keys, words, width] twice -> [1, pairs, width] twice."""
        return (
            nn.functional.embedding(self._left[None], left.flatten(0, 1)),
            nn.functional.embedding(self._right[None], right.flatten(0, 1)),
        )

    def table(self, scores: Tensor) -> Tensor:
        """[1, pairs, 1] -> [keys, words * words]."""
        never = ~self._allowed * IMPOSSIBLE
        return never.flatten().scatter(0, self._flat, scores.flatten()).view_as(never).flatten(1)

    def square(self, table: Tensor) -> Tensor:
        return table.view_as(self._allowed)


class PairMLP(nn.Module):
    """An MLP over a left and a right vector, joined. Its first layer is linear, so each word goes
    through its half once, and not once for each pair."""

    def __init__(self, width: int, hidden: int, dropout: Dropout) -> None:
        super().__init__()
        self.left = nn.Linear(width, hidden, bias=False)
        self.right = nn.Linear(width, hidden, bias=False)
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.dropout = dropout
        self.output = nn.Parameter(torch.randn(hidden, 1) / (3 * hidden) ** 0.5)

    def forward(self, pairs: Pairs, left: Tensor, right: Tensor, more: Any = None) -> Tensor:
        """From the halves' results, [keys, words, hidden], to scores, [keys, words * words]."""
        hidden, right = pairs.ends(left + self.bias, right)  # each [1, pairs, hidden]
        hidden += right
        if more is not None:
            hidden += more
        # All pairs lose the same hidden units: a mask for each would double a step's time.
        return pairs.table(hidden.relu_() @ self.dropout(self.output))


class _PaperNetwork(Network):
    extra_inputs = ("pos", "characters")
    max_pairs = 200_000

    def __init__(self, encoder_options: dict[str, Any]) -> None:
        super().__init__()
        self.encoder = WordEncoder(**encoder_options)
        self.key = nn.Linear(self.encoder.width, 1)

    def forward(
        self, pieces: Tensor, words: Tensor, keys: Tensor, pos: Tensor, characters: Tensor
    ) -> tuple[Tensor, ...]:
        lengths = self.lengths(words)
        states = self.encoder(pieces, words, pos, characters, lengths)
        pairs = Pairs(keys, lengths, states.shape[1])
        key = pick(self.key(states)[pairs.row], pairs.start[:, None]).flatten()  # [keys]
        return self.score(states, pairs, key)

    def score(self, states: Tensor, pairs: Pairs, key: Tensor) -> tuple[Tensor, ...]:
        raise NotImplementedError


class Teranishi19(_PaperNetwork):
    outputs = ("on", "inner", "outer")

    def __init__(self, encoder_options: dict[str, Any], hidden: int, subtract: bool = True) -> None:
        super().__init__(encoder_options)
        self.subtract = subtract
        self.inner = PairMLP(self.encoder.width, hidden, self.encoder.dropout)
        self.outer = PairMLP(self.encoder.width, hidden, self.encoder.dropout)

    def score(self, states: Tensor, pairs: Pairs, key: Tensor) -> tuple[Tensor, ...]:
        row = pairs.row
        inner = self.inner(pairs, self.inner.left(states)[row], self.inner.right(states)[row])
        left, right = self.outer.left(states)[row], self.outer.right(states)[row]
        if self.subtract:  # h[first] - h[key + 1], and h[last] - h[key - 1]
            left = left - pick(left, pairs.end[:, None])
            right = right - pick(right, pairs.start[:, None] - 1)
        outer = self.outer(pairs, left, right)
        return key, pairs.square(inner.log_softmax(1)), pairs.square(outer.log_softmax(1))


class Teranishi17(_PaperNetwork):
    decoder = "greedy"
    outputs = ("on", "outer")

    def __init__(self, encoder_options: dict[str, Any], hidden: int) -> None:
        super().__init__(encoder_options)
        self.spans = PairMLP(self.encoder.width, hidden, self.encoder.dropout)
        self.similarity = nn.Linear(2 * self.encoder.width, hidden, bias=False)

    def score(self, states: Tensor, pairs: Pairs, key: Tensor) -> tuple[Tensor, ...]:
        states = states[pairs.row] * pairs.is_word[..., None]  # [keys, words, width]
        means = _mean_weights(pairs, states.dtype) @ states
        left, right = pairs.ends(means, means)  # each [1, pairs, width]
        similarity = self.similarity(torch.cat([(left - right).abs(), left * right], -1))

        outside = states[:, :1] * 0
        before = torch.cat([outside, states[:, :-1]], 1)
        after = torch.cat([states[:, 1:], outside], 1)
        starts = (before * (states - pick(states, pairs.end[:, None]))).abs()
        ends = (after * (states - pick(states, pairs.start[:, None] - 1))).abs()
        scores = self.spans(pairs, self.spans.left(starts), self.spans.right(ends), similarity)

        # One softmax over the spans and "none" is the odds against "none", then a span given that.
        given = scores.log_softmax(1)
        return scores.amax(1) - given.amax(1) - key, pairs.square(given)


def _mean_weights(pairs: Pairs, dtype: torch.dtype) -> Tensor:
    """[keys, words, words]: a row averages the words from its own up to the key, either way."""
    own, other = pairs.positions[:, None], pairs.positions
    is_right = pairs.positions >= pairs.end[:, None]
    between = (pairs.is_left[:, None] & (other >= own)) | (is_right[:, None] & (other <= own))
    weights = between.to(dtype)
    return weights / weights.sum(2, keepdim=True).clamp(min=1)
