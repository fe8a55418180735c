"""The model folder: all that passes from training to inference."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.grammar import Grammar

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent / "models"
DEFAULT_MODEL = "accurate"
DESCRIPTION = "model.json"
VOCABULARY = "vocabulary.txt"
WEIGHTS = "weights.bin"
GRAPHS = {"cpu": "cpu.onnx", "cuda": "gpu.onnx"}
DATA_FILES = (VOCABULARY, WEIGHTS, *GRAPHS.values())
TAGGER = "tagger.pt"  # Stanza's, beside a network that does not tag
PARAMETERS = "parameters.onnx"  # for further training
DECODERS = ("cky", "greedy", "viterbi")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    name: str
    checksum: str  # changes if anything that affects results does
    files: list[str]  # besides the description
    inputs: list[str]  # the graphs'
    outputs: list[str]
    reads_whole_words: bool  # or word pieces
    max_pairs: int  # keys times words squared, in one call
    batch_axes: list[str]  # see `features.equal_batches`; none if each sentence must go alone
    decoder: str
    grammar: Grammar
    tags: list[str]
    calibration: tuple[list[float], list[float]]  # raw confidences, and what each is worth
    description: dict[str, Any]

    @property
    def tags_itself(self) -> bool:
        return "tags" in self.outputs

    def vocabulary(self) -> list[str]:
        return (self.path / VOCABULARY).read_bytes().decode("utf-8").split("\n")


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{DESCRIPTION}"))


def files_of(description: dict[str, Any]) -> list[str]:
    return [
        *DATA_FILES,
        *(name for name in (TAGGER, PARAMETERS) if name in description["checksums"]),
    ]


def file_checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}


def open_model(model: str | Path) -> ModelFolder:
    """A bundled model by name, or a folder. Checks every file."""
    path = BUNDLED / model if model in bundled_models() else Path(model)
    if not path.is_dir():
        raise ConjsplitError(
            f"There is no model {str(model)!r}. "
            f"Give a model folder, or one of: {', '.join(bundled_models())}."
        )
    try:
        return _read(path)
    except OSError as error:
        cause = f"{Path(error.filename).name}: {error.strerror}"
    except KeyError as error:
        cause = f"{DESCRIPTION} lacks {error}"
    except (ValueError, TypeError) as error:
        cause = f"{DESCRIPTION} is malformed: {error}"
    raise _damaged(path, cause)


def _damaged(path: Path, cause: str) -> ConjsplitError:
    return ConjsplitError(f"The model folder {path} is damaged ({cause}). Copy or export it again.")


def _read(path: Path) -> ModelFolder:
    description = json.loads((path / DESCRIPTION).read_bytes())
    if description["format_version"] > FORMAT_VERSION or description["decoder"] not in DECODERS:
        raise ConjsplitError(f"The model in {path} needs a newer conjsplit. Upgrade conjsplit.")
    for name, checksum in file_checksums(path, files_of(description)).items():
        if description["checksums"][name] != checksum:
            raise _damaged(path, f"{name} does not match its checksum")
    grammar, calibration = description["grammar"], description["calibration"]
    decisive = [description["checksums"], grammar, calibration, description["tags"]]
    return ModelFolder(
        path=path,
        name=description["name"],
        checksum=hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest(),
        files=files_of(description),
        inputs=description["inputs"],
        outputs=description["outputs"],
        reads_whole_words=description["reads_whole_words"],
        max_pairs=description["max_pairs"],
        batch_axes=description.get("batch_axes", []),
        decoder=description["decoder"],
        grammar=Grammar(
            tuple(grammar["coordinators"]),
            tuple(grammar["separators"]),
            grammar["gaps_beside_separators"],
        ),
        tags=description["tags"],
        calibration=(calibration["raw"], calibration["calibrated"]),
        description=description,
    )
