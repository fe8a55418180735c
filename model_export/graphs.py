"""One traced network to the ONNX graphs of a model folder.

The GPU graph restores the quantised matrices on loading, and runs in half precision. The CPU graph
multiplies in int8, or for a network that cannot bear that, restores them too.
"""

import io
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

from conjsplit.features import Features, collate
from conjsplit.model_folder import GRAPHS, PARAMETERS
from model_export.operators import Operators
from model_export.parameters import parameter_graph
from model_export.ranges import Range, measure_ranges
from model_export.trained import TorchModel
from model_export.weights import FULL_LEVELS, SHARED, Tensors, is_large, write_sharing_weights

OPSET = 18
# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights can overflow.
PRODUCT_LEVELS = 63
_FLOAT = TensorProto.FLOAT
_AXES = {
    "pieces": {0: "batch", 1: "pieces"},
    "words": {0: "batch", 2: "words"},
    "keys": {0: "keys"},
    "pos": {0: "batch", 1: "words"},
    "characters": {0: "batch", 1: "words"},
    "suffixes": {0: "batch", 1: "words", 2: "words"},
    "labels": {0: "keys", 1: "words"},
    "steps": {0: "keys"},
    "on": {0: "keys"},
    "inner": {0: "keys", 1: "words", 2: "words"},
    "outer": {0: "keys", 1: "words", 2: "words"},
    "tags": {0: "batch", 1: "words"},
}


def trace(model: TorchModel) -> onnx.ModelProto:
    """The float graph."""
    texts = ("Bees make honey and wax .", "Wasps , ants and hornets do not make any .")
    inputs = model.inputs([model.features(t.split(), ["NN"] * len(t.split())) for t in texts])
    outputs = list(model.network.outputs)
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the parity check is what counts
        torch.onnx.export(
            model.network.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: _AXES[name] for name in (*inputs, *outputs)},
            opset_version=OPSET,
            dynamo=False,  # the newer exporter unrolls an LSTM to one length
        )
    return onnx.load_from_string(buffer.getvalue())


def write_graphs(
    model: TorchModel, traced: onnx.ModelProto, folder: Path, samples: Sequence[Features]
) -> None:
    """The samples set the scales of int8 products. With none, the products are in float."""
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in traced.graph.initializer}
    levels, ranges = FULL_LEVELS, {}
    if samples:
        rounded = {node.input[0] for node in traced.graph.node if _multiplies(node, weights)}
        inputs = (collate([sample], model.network.extra_inputs) for sample in samples)
        levels, ranges = PRODUCT_LEVELS, measure_ranges(traced, sorted(rounded), inputs)
    gpu = convert_float_to_float16(_compress(traced, weights, levels, {}), keep_io_types=True)
    OnnxModel(gpu).topological_sort(is_deterministic=True)
    graphs = {GRAPHS["cpu"]: _compress(traced, weights, levels, ranges), GRAPHS["cuda"]: gpu}
    if "tags" in model.network.outputs:  # the others would need their tagger to train on
        graphs[PARAMETERS] = parameter_graph(model.network, levels)
    write_sharing_weights(graphs, folder)


def _multiplies(node: onnx.NodeProto, weights: Tensors) -> bool:
    return node.op_type == "LSTM" or (node.op_type == "MatMul" and _is_large(node, 1, weights))


def _is_large(node: onnx.NodeProto, position: int, weights: Tensors) -> bool:
    name = node.input[position]
    return name in weights and is_large(weights[name], is_table=node.op_type == "Gather")


def _compress(
    traced: onnx.ModelProto, weights: Tensors, levels: int, ranges: dict[str, Range]
) -> onnx.ModelProto:
    new = Operators(weights, levels, ranges)
    for node in traced.graph.node:
        if node.op_type == "Gather" and _is_large(node, 0, weights):
            new.lookup(node)
        elif not _multiplies(node, weights):
            new.nodes.append(node)
        elif node.op_type == "LSTM":
            (new.int8_recurrence if ranges else new.float_recurrence)(node)
        else:
            (new.int8_product if ranges else new.float_product)(node)

    nodes = _needed(new.nodes, {value.name for value in traced.graph.output})
    used = {name for node in nodes for name in node.input} - new.stored.keys()
    for name, array in weights.items():
        if name in used and array.dtype == np.float32 and array.size >= SHARED:
            new.stored[f"{name}.half"] = array.astype(np.float16)
            nodes.insert(0, helper.make_node("Cast", [f"{name}.half"], [name], name, to=_FLOAT))
        elif name in used:
            new.stored[name] = array
    tensors = [numpy_helper.from_array(array, name) for name, array in new.stored.items()]
    graph = helper.make_graph(nodes, "conjsplit", traced.graph.input, traced.graph.output, tensors)
    _fuse_biases(graph)
    opsets = [helper.make_opsetid("", OPSET)]
    opsets += [helper.make_opsetid("com.microsoft", 1)] * bool(ranges)
    return helper.make_model(graph, opset_imports=opsets, ir_version=traced.ir_version)


def _needed(nodes: list[onnx.NodeProto], outputs: set[str]) -> list[onnx.NodeProto]:
    """Without those that nothing reads any more, such as an LSTM's zero state."""
    kept = []
    for node in reversed(nodes):
        if not outputs.isdisjoint(filter(None, node.output)):
            outputs.update(node.input)
            kept.append(node)
    return kept[::-1]


def _fuse_biases(graph: onnx.GraphProto) -> None:
    """An int8 product can add its bias as it goes, which the runtime does not see by itself."""
    vectors = {t.name.removesuffix(".half") for t in graph.initializer if len(t.dims) == 1}
    uses = Counter(name for node in graph.node for name in node.input)
    products = {n.output[0]: n for n in graph.node if n.op_type == "MatMulIntegerToFloat"}
    for node in [node for node in graph.node if node.op_type == "Add"]:
        bias, result = node.input
        if bias in vectors and result in products and uses[result] == 1:
            products[result].input.extend(["", bias])
            products[result].output[0] = node.output[0]
            graph.node.remove(node)
