"""Stanza's POS tagger, for the models that take tags and for anyone who prefers it."""

import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from conjsplit.errors import ConjsplitError, extra_needed
from conjsplit.model_folder import TAGGER, ModelFolder
from conjsplit.settings import TAGGERS

_BATCH_WORDS = 2000
_LONGEST_WORD = 60  # its character model pads every word of a batch to the longest


class StanzaTagger:
    """From a folder with `tagger.pt`, a folder of Stanza's resources, or None for the stock one."""

    def __init__(self, folder: Path | None, device: str = "cpu") -> None:
        try:
            import stanza
        except ImportError as error:
            raise extra_needed("stanza", error) from error
        self._lock = threading.Lock()
        with tempfile.TemporaryDirectory() as empty:
            try:
                self._pipeline = stanza.Pipeline(
                    "en",
                    processors="tokenize,pos",
                    tokenize_pretokenized=True,
                    pos_batch_size=_BATCH_WORDS,
                    pos_batch_maximum_tokens=_BATCH_WORDS,
                    use_gpu=device == "cuda",
                    logging_level="CRITICAL",
                    **_location(folder, Path(empty)),
                )
            except Exception as error:  # Stanza, torch and requests each have their own
                source = folder or "its stock English model"
                raise ConjsplitError(
                    f"Stanza cannot load a tagger from {source} ({type(error).__name__}). Give "
                    f"--tagger a folder that holds {TAGGER}, or one that stanza.download filled."
                ) from error

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        if not sentences:
            return []
        with self._lock:
            document = self._pipeline([[w[:_LONGEST_WORD] for w in words] for words in sentences])
        return [[word.xpos or "" for word in sentence.words] for sentence in document.sentences]


def _location(folder: Path | None, empty: Path) -> dict[str, Any]:
    if folder is None:
        return {"download_method": "reuse_resources"}
    if not (folder / TAGGER).exists():
        return {"download_method": None, "dir": str(folder)}
    (empty / "resources.json").write_text("{}")  # Stanza insists on one
    return {
        "download_method": None,
        "dir": str(empty),
        "allow_unknown_language": True,
        "pos_model_path": str(folder / TAGGER),
    }


def open_tagger(model: ModelFolder, choice: str | Path, device: str) -> StanzaTagger | None:
    """None if the network tags."""
    if choice not in TAGGERS:
        if not Path(choice).is_dir():
            raise ConjsplitError(
                f"There is no tagger {str(choice)!r}. Give model, stanza, or a folder."
            )
        return StanzaTagger(Path(choice), device)
    if TAGGER in model.files:
        return StanzaTagger(model.path, device)
    return None if choice == "model" and model.tags_itself else StanzaTagger(None, device)
