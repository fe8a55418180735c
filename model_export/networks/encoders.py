"""Encoders: word pieces in, one state for each word out."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from conjsplit.features import SHAPES

_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is slower than float32


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """[batch, n, width] at [batch, m] -> [batch, m, width]."""
    batch, count, width = states.shape
    rows = torch.arange(batch, device=states.device)[:, None] * count
    return nn.functional.embedding(rows + positions, states.reshape(-1, width))


class Dropout(nn.Module):
    """Cuts each mask from one stored draw: fresh ones cost an eighth of a step on the CPU."""

    noise: Tensor

    def __init__(self, p: float, size: int = 1 << 20) -> None:
        super().__init__()
        self.p = p
        self.register_buffer("noise", (torch.rand(size) >= p) / (1 - p), persistent=False)

    def forward(self, states: Tensor) -> Tensor:
        spare = len(self.noise) - states.numel()
        if not self.training or spare <= 0:
            return nn.functional.dropout(states, self.p, self.training)
        start = int(torch.randint(spare, ()))
        return states * self.noise[start : start + states.numel()].view(states.shape)


class BiLSTM(nn.Module):
    """Reverses each row within its own length, so that padding never reaches a word.

    Packed sequences would do the same, but they lose the CPU's fast kernel.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        positions = torch.arange(states.shape[1], device=states.device)
        mirrored = (lengths[:, None] - 1 - positions).clamp(min=0)  # [batch, words]
        leftward = pick(self.leftward(pick(states, mirrored))[0], mirrored)
        return torch.cat([self.rightward(states)[0], leftward], -1)  # [batch, words, 2 * hidden]


def make_bert(sizes: dict[str, Any]) -> Any:
    config = BertConfig(**sizes, attention_probs_dropout_prob=0.0)
    config._attn_implementation = "eager"
    return BertModel(config, add_pooling_layer=False)


def load_bert(bert: Any, pretrained: Any) -> None:
    bert.load_state_dict(pretrained.state_dict())
    bert.embeddings.word_embeddings.requires_grad_(False)  # unseen words stay in step


def last_layer(bert: Any, embedded: Tensor, pieces: Tensor) -> Tensor:
    """[batch, pieces, hidden_size], from what `bert.embeddings` gave."""
    padding = (pieces == 0)[:, None, None, :] * -1e4  # [batch, 1, 1, pieces]
    with torch.autocast("cpu", torch.bfloat16, enabled=bert.training and _HAS_BFLOAT16):
        return bert.encoder(embedded, padding).last_hidden_state.float()


def bert_states(bert: Any, pieces: Tensor, words: Tensor) -> Tensor:
    """[batch, words, hidden_size]: the mean of each word's first and last piece."""
    states = last_layer(bert, bert.embeddings(pieces), pieces)
    return (pick(states, words[:, 0]) + pick(states, words[:, 1])) / 2


class TransformerEncoder(nn.Module):
    """A BERT-style encoder under one recurrent layer, which also sees the letter case."""

    def __init__(
        self, bert: dict[str, Any], recurrent: int, dropout: float, frozen_layers: int = 0
    ) -> None:
        super().__init__()
        self.bert = make_bert(bert)
        if frozen_layers:
            self.bert.embeddings.requires_grad_(False)
            self.bert.encoder.layer[:frozen_layers].requires_grad_(False)
        config = self.bert.config
        self.dropout = self.bert.embeddings.dropout = Dropout(dropout)
        for layer in self.bert.encoder.layer:
            layer.attention.output.dropout = layer.output.dropout = self.dropout
        self.shapes = nn.Embedding(len(SHAPES), config.hidden_size)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.recurrent = BiLSTM(config.hidden_size, recurrent)
        self.width = config.hidden_size + 2 * recurrent

    def start_from(self, bert: Any) -> None:
        load_bert(self.bert, bert)

    def pretrained_part(self) -> nn.Module:
        return self.bert

    def forward(self, pieces: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        states = bert_states(self.bert, pieces, words) + self.shapes(words[:, 2])
        states = self.dropout(states)  # [batch, words, hidden_size]
        return torch.cat([states, self.dropout(self.recurrent(states, lengths))], -1)


class RecurrentEncoder(nn.Module):
    """A word is its first piece, its last piece and its shape, under stacked BiLSTMs."""

    def __init__(
        self, vocabulary: int, embedding: int, hidden: int, layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.pieces = nn.Embedding(vocabulary, embedding)
        self.shapes = nn.Embedding(len(SHAPES), self.width)
        self.word = nn.Linear(2 * embedding, self.width)
        self.layers = nn.ModuleList(BiLSTM(self.width, hidden) for _ in range(layers))
        self.norm = nn.LayerNorm(self.width)
        self.dropout = Dropout(dropout)
        nn.init.normal_(self.shapes.weight, std=0.2)

    def start_from(self, bert: Any) -> None:
        """Take the principal components of its piece embeddings."""
        table = bert.embeddings.word_embeddings.weight.detach()  # [vocabulary, its width]
        table = nn.functional.normalize(table - table.mean(0), dim=1)
        axes = torch.linalg.eigh(table.T @ table).eigenvectors[:, -self.pieces.embedding_dim :]
        self.pieces.weight.data = table @ axes / (table @ axes).std()

    def pretrained_part(self) -> nn.Module:
        return self.pieces

    def forward(self, pieces: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        ends = pieces.gather(1, words[:, :2].transpose(1, 2).flatten(1))  # [batch, words * 2]
        embedded = self.pieces(ends).view(words.shape[0], words.shape[2], -1)
        states = self.word(self.dropout(embedded)) + self.shapes(words[:, 2])
        for layer in self.layers:  # the context must not drown in the word itself
            states = states / 2 + 2 * layer(self.dropout(states), lengths)
        return self.dropout(self.norm(states))  # [batch, words, width]
