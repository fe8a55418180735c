"""CONJR: each conjunction gets a copy of its sentence, and each word of that a label."""

from typing import Any

import torch
from torch import Tensor, nn

from conjsplit.decoding.viterbi import LABELS
from conjsplit.features import LONGEST_SUFFIX, TAG_INPUTS
from model_export.networks.base import IMPOSSIBLE, Network
from model_export.networks.encoders import BiLSTM, Dropout, last_layer, load_bert, make_bert, pick

_REACH = 2  # five positions: far left, next left, the conjunction, next right, far right
_SUFFIX_FEATURES = 2


class MarkedBert(nn.Module):
    """The last layer, averaged over each word's pieces, with a learnt [CW] for the conjunction.

    A frozen encoder could not learn what [CW] means. It reads each sentence once as it is, and
    [CW] replaces the conjunction's vector afterwards.
    """

    def __init__(self, bert: dict[str, Any], frozen: bool) -> None:
        super().__init__()
        self.frozen = frozen
        self.bert = make_bert(bert).requires_grad_(not frozen)
        scale = 1.0 if frozen else 0.05  # of the vectors that it stands among
        self.marker = nn.Parameter(scale * torch.randn(bert["hidden_size"]))

    def start_from(self, bert: Any) -> None:
        load_bert(self.bert, bert)

    def pretrained_part(self) -> nn.Module:
        return self.bert

    def plain(self, pieces: Tensor, words: Tensor) -> Tensor:
        """[batch, words, width], with no word replaced."""
        return self._states(self.bert.eval().embeddings.word_embeddings(pieces), pieces, words)

    def forward(self, pieces: Tensor, words: Tensor, keys: Tensor, known: Tensor | None) -> Tensor:
        """[keys, words, width]. `known` is what `plain` gave for this batch."""
        row, start = keys[:, 0], keys[:, 1:2]
        if self.frozen:
            return self._marked((self.plain(pieces, words) if known is None else known)[row], start)
        pieces, words = pieces[row], words[row]
        embedded = self.bert.embeddings.word_embeddings(pieces)
        return self._states(self._marked(embedded, words[:, 0].gather(1, start)), pieces, words)

    def _marked(self, vectors: Tensor, at: Tensor) -> Tensor:
        is_key = torch.arange(vectors.shape[1], device=at.device) == at
        return torch.where(is_key[..., None], self.marker, vectors)

    def _states(self, embedded: Tensor, pieces: Tensor, words: Tensor) -> Tensor:
        states = last_layer(self.bert, self.bert.embeddings(inputs_embeds=embedded), pieces)
        positions = torch.arange(pieces.shape[1], device=pieces.device)
        first, last = words[:, 0, :, None], words[:, 1, :, None]
        own = ((first <= positions) & (positions <= last)).to(states.dtype)  # [., words, pieces]
        return own / own.sum(2, keepdim=True) @ states


class CharacterEncoder(nn.Module):
    """The last state of each direction of a BiLSTM over a word's bytes."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.hidden = hidden
        self.table = nn.Embedding(256, hidden)
        self.recurrent = BiLSTM(hidden, hidden)

    def forward(self, characters: Tensor) -> Tensor:
        spelled = characters.flatten(0, 1)  # [batch * words, bytes]
        lengths = (spelled > 0).sum(1).clamp(min=1)
        states = self.recurrent(self.table(spelled), lengths)
        rightward = pick(states, lengths[:, None] - 1)[:, 0, : self.hidden]
        ends = torch.cat([rightward, states[:, 0, self.hidden :]], 1)
        return ends.view(characters.shape[0], characters.shape[1], -1)  # [batch, words, 2 * hidden]


class Conjr(Network):
    """A width of 0 leaves a feature out. The relative position comes and goes with attention."""

    decoder = "viterbi"
    extra_inputs = ("pos", "characters", "suffixes")
    outputs = ("labels", "steps")
    max_pairs = 2_000_000

    def __init__(
        self,
        encoder_options: dict[str, Any],
        pos: int,
        suffix: bool,
        characters: int,
        attention: bool,
        hidden: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.suffix, self.attention = suffix, attention
        self.encoder = MarkedBert(**encoder_options)
        self.pos = nn.Embedding(len(TAG_INPUTS), pos) if pos else None
        self.characters = CharacterEncoder(characters) if characters else None
        first = len(self.encoder.marker) + pos + 2 * characters
        first += suffix * _SUFFIX_FEATURES + attention * (2 * _REACH + 1)
        self.layers = nn.ModuleList(
            BiLSTM(2 * hidden if at else first, hidden) for at in range(layers)
        )
        self.dropout = Dropout(dropout)
        self.output = nn.Sequential(
            nn.Linear((1 + attention) * 2 * hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, len(LABELS)),
        )
        self.steps = nn.Parameter(torch.zeros(len(LABELS), len(LABELS)))

    def forward(
        self,
        pieces: Tensor,
        words: Tensor,
        keys: Tensor,
        pos: Tensor,
        characters: Tensor,
        suffixes: Tensor,
        known: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        row, lengths = keys[:, 0], self.lengths(words)[keys[:, 0]]
        positions = torch.arange(words.shape[2], device=words.device)
        offsets, is_word = positions - keys[:, 1:2], positions < lengths[:, None]  # [keys, words]
        parts = [self.dropout(self.encoder(pieces, words, keys, known))]  # each [keys, words, .]
        if self.pos:
            parts.append(self.dropout(self.pos(pos)[row]))
        if self.characters:
            parts.append(self.dropout(self.characters(characters)[row]))
        if self.suffix:
            parts.append(_shared_suffixes(suffixes[row], offsets))
        if self.attention:
            places = torch.arange(-_REACH, _REACH + 1, device=words.device)
            parts.append((offsets.clamp(-_REACH, _REACH)[..., None] == places).float())
        states = torch.cat(parts, -1)
        for layer in self.layers:
            states = self.dropout(layer(states, lengths))
        if self.attention:
            likeness = states @ states.transpose(1, 2) / states.shape[2] ** 0.5
            weights = (likeness + ~is_word[:, None] * IMPOSSIBLE).softmax(2)
            states = torch.cat([states, weights @ states], -1)
        return self.output(states), self.steps.expand(keys.shape[0], -1, -1)


def _shared_suffixes(lengths: Tensor, offsets: Tensor) -> Tensor:
    """[keys, words, 2]: with any word across the conjunction, and with the one next to it."""
    across = offsets[:, :, None] * offsets[:, None] < 0  # [keys, words, words]
    shares = lengths.float() * across / LONGEST_SUFFIX
    return torch.stack([shares.amax(2), (shares * (offsets.abs() == 1)[:, None]).amax(2)], 2)
