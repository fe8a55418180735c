"""A network's parameters under their own names, so that training can go on from a model folder.

They are laid out as the graphs have them, and so add next to nothing to the file of weights.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from conjsplit.model_folder import PARAMETERS, open_model
from model_export.trained import TorchModel
from model_export.weights import SHARED, Tensors, is_large, quantized_matrix, quantized_table

_ONNX_GATES = np.array([0, 3, 1, 2])  # of torch's input, forget, cell and output gates


def parameter_graph(network: nn.Module, levels: int) -> onnx.ModelProto:
    """A graph of named tensors, with no operators."""
    stored: Tensors = {}
    for name, parameter in network.named_parameters():
        array, owner = parameter.detach().numpy(), _owner(network, name)
        if not is_large(array, isinstance(owner, nn.Embedding)):
            stored[name] = array.astype(np.float16) if array.size >= SHARED else array
        elif isinstance(owner, nn.Embedding):
            stored |= quantized_table(name, array)
        else:
            stored |= quantized_matrix(name, _reordered(owner, array, _ONNX_GATES).T, levels)
    tensors = [numpy_helper.from_array(array, name) for name, array in stored.items()]
    return helper.make_model(helper.make_graph([], "parameters", [], [], tensors))


def restore(model: str | Path) -> TorchModel:
    folder = open_model(model)
    restored = TorchModel(
        folder.description["architecture"],
        folder.vocabulary(),
        folder.reads_whole_words,
        folder.grammar,
    )
    tensors = onnx.load(folder.path / PARAMETERS).graph.initializer
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}
    for name, parameter in restored.network.named_parameters():
        if (array := stored.get(name)) is None:
            array = stored[f"{name}.int8"] * stored[f"{name}.scale"]
            if not isinstance(owner := _owner(restored.network, name), nn.Embedding):
                array = _reordered(owner, array.T, _ONNX_GATES.argsort())
        parameter.data.copy_(torch.tensor(array))
    return restored


def _owner(network: nn.Module, name: str) -> nn.Module:
    return network.get_submodule(name.rpartition(".")[0])


def _reordered(owner: nn.Module, matrix: np.ndarray, gates: np.ndarray) -> np.ndarray:
    is_gated = isinstance(owner, nn.LSTM)
    return matrix.reshape(4, -1)[gates].reshape(matrix.shape) if is_gated else matrix
