"""RoBERTa in BERT's form, so that one network and one tokenizer serve both."""

from typing import Any

from tokenizers.decoders import ByteLevel
from transformers import BertConfig, BertModel

_SPECIAL = {"<pad>": "[PAD]", "<unk>": "[UNK]", "<s>": "[CLS]", "</s>": "[SEP]"}
# RoBERTa saw these with no space before them.
_GLUED = frozenset(", . ; : ? ! ) ] % - / 's 're 've 'll 'd 'm".split())
_FIRST_POSITION = 2


def as_bert(roberta: Any, pieces: list[str]) -> tuple[Any, list[str]]:
    """The same weights, and a WordPiece vocabulary that starts with the padding.

    WordPiece cuts some rare words otherwise than byte pairs do, which training makes up for.
    """
    rows: dict[str, int] = {name: pieces.index(piece) for piece, name in _SPECIAL.items()}
    rows |= {piece: pieces.index(piece) for piece in sorted(_GLUED) if piece in pieces}
    for row, piece in enumerate(pieces):
        text = ByteLevel().decode([piece])
        if text.strip() and text.isprintable() and "\ufffd" not in text and piece not in _SPECIAL:
            rows.setdefault(text[1:] if text[0] == " " else f"##{text}", row)

    weights = roberta.state_dict()
    words, positions, kinds = (
        f"embeddings.{name}_embeddings.weight" for name in ("word", "position", "token_type")
    )
    weights[words] = weights[words][list(rows.values())]
    weights[positions] = weights[positions][_FIRST_POSITION:]
    weights[kinds] = weights[kinds].expand(2, -1)
    sizes = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
    config = BertConfig(vocab_size=len(rows), **{n: getattr(roberta.config, n) for n in sizes})
    bert = BertModel(config, add_pooling_layer=False)
    bert.load_state_dict(weights)
    return bert, list(rows)
