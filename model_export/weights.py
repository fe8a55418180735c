"""How weights are stored: one file, which holds no tensor twice, for all of a model's graphs.

Large matrices are integers with a scale for each output. Other weights are in half precision.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx.external_data_helper import set_external_data

from conjsplit.model_folder import WEIGHTS

LARGE = 2_000  # elements; smaller matrices are not worth quantising
LARGE_TABLE = 30_000
SHARED = 1_000  # smaller tensors stay inside each graph
FULL_LEVELS = 127
Tensors = dict[str, np.ndarray]


def is_large(array: np.ndarray, is_table: bool) -> bool:
    return array.ndim == 2 and array.size >= (LARGE_TABLE if is_table else LARGE)


def quantized_matrix(name: str, matrix: np.ndarray, levels: int) -> Tensors:
    """[inputs, outputs]."""
    return _quantized(name, matrix, np.abs(matrix).max(0).clip(min=1e-3) / levels)


def quantized_table(name: str, table: np.ndarray) -> Tensors:
    """[entries, width]."""
    return _quantized(name, table, np.abs(table).max(1, keepdims=True).clip(min=1e-3) / FULL_LEVELS)


def _quantized(name: str, array: np.ndarray, scale: np.ndarray) -> Tensors:
    return {f"{name}.int8": np.round(array / scale).astype(np.int8), f"{name}.scale": scale}


def write_sharing_weights(graphs: dict[str, onnx.ModelProto], folder: Path) -> None:
    offsets: dict[bytes, int] = {}
    with (folder / WEIGHTS).open("wb") as weights:
        for name, model in graphs.items():
            for tensor in model.graph.initializer:
                if np.prod(tensor.dims) >= SHARED and (data := tensor.raw_data):
                    if data not in offsets:
                        weights.write(bytes(-weights.tell() % 64))
                        offsets[data] = weights.tell()
                        weights.write(data)
                    set_external_data(tensor, WEIGHTS, offsets[data], len(data))
                    tensor.ClearField("raw_data")
            (folder / name).write_bytes(model.SerializeToString())
