"""Trains a small Stanza tagger, and tags the treebanks with it as unseen text would be tagged."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from stanza.models import tagger as stanza_trainer

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import TAGGER
from conjsplit.tagger import StanzaTagger
from conjsplit.treebanks.gold import GoldSentence

_LONGEST = 80  # words in a training sentence; each batch is padded to its longest
_DEV_SENTENCES = 300
_CHECKS = 4
_AT_ONCE = 2000
_SETTINGS = {
    "shorthand": "en_conjsplit",
    "lang": "en",
    "num_layers": 1,
    "hidden_dim": 64,
    "word_emb_dim": 64,
    "word_cutoff": 2,
    "char_emb_dim": 24,
    "char_hidden_dim": 48,
    "transformed_dim": 48,
    "deep_biaff_hidden_dim": 64,
    "composite_deep_biaff_hidden_dim": 8,
    "tag_emb_dim": 8,
    "dropout": 0.1,
    "word_dropout": 0.05,
    "lr": 0.01,
    "batch_size": 32,
    "augment_nopunct": 0.05,
}


def train_tagger(
    training: Sequence[GoldSentence],
    dev: Sequence[GoldSentence],
    steps: int,
    folder: Path,
) -> None:
    """Write `tagger.pt` in the folder."""
    logging.getLogger("stanza").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        _write_conllu(training, Path(scratch, "train.conllu"))
        _write_conllu(dev[:: len(dev) // _DEV_SENTENCES + 1], Path(scratch, "dev.conllu"))
        settings = {
            **_SETTINGS,
            "train_file": Path(scratch, "train.conllu"),
            "eval_file": Path(scratch, "dev.conllu"),
            "save_dir": folder,
            "save_name": TAGGER,
            "max_steps": steps,
            "eval_interval": steps // _CHECKS,
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        stanza_trainer.main([*flags, "--no_pretrain", "--fix_eval_interval"])
    if not (folder / TAGGER).exists():  # Stanza only warns
        raise ConjsplitError(f"Stanza wrote no tagger in {folder}. Check that there is room.")


def _write_conllu(sentences: Sequence[GoldSentence], path: Path) -> None:
    """Stanza's scorer wants a tree, so each word hangs on the one before."""
    with path.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            if len(sentence.words) <= _LONGEST:
                for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
                    file.write(f"{at + 1}\t{word}\t_\t_\t{tag}\t_\t{at}\tdep\t_\t_\n")
                file.write("\n")


def retag(sentences: Sequence[GoldSentence], folder: Path) -> None:
    tagger = StanzaTagger(folder)
    for at in range(0, len(sentences), _AT_ONCE):
        chunk = sentences[at : at + _AT_ONCE]
        for sentence, tags in zip(chunk, tagger.tag([s.words for s in chunk]), strict=True):
            sentence.tags = tags
