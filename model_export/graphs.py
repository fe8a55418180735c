"""One traced network to two ONNX graphs that share one file of weights.

Large matrices are stored as integers with a scale for each output, other weights in half precision.
The GPU graph restores the matrices on loading, and runs in half. The CPU graph multiplies in int8,
or for a network that cannot bear that, restores them too.
"""

import io
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

from conjsplit.model_folder import GRAPHS, WEIGHTS
from model_export.trained import TorchModel

OPSET = 18
LARGE = 30_000  # elements; smaller matrices are not worth quantising
SHARED = 1_000  # smaller tensors stay inside each graph
# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights can overflow.
PRODUCT_LEVELS = 63
FULL_LEVELS = 127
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


def write_graphs(traced: onnx.ModelProto, folder: Path, int8_products: bool) -> None:
    levels = PRODUCT_LEVELS if int8_products else FULL_LEVELS
    gpu = convert_float_to_float16(_compress(traced, levels, False), keep_io_types=True)
    OnnxModel(gpu).topological_sort(is_deterministic=True)
    offsets: dict[bytes, int] = {}
    with (folder / WEIGHTS).open("wb") as weights:
        for device, model in (("cpu", _compress(traced, levels, int8_products)), ("cuda", gpu)):
            for tensor in model.graph.initializer:
                if np.prod(tensor.dims) >= SHARED and (data := tensor.raw_data):
                    if data not in offsets:
                        weights.write(bytes(-weights.tell() % 64))
                        offsets[data] = weights.tell()
                        weights.write(data)
                    set_external_data(tensor, WEIGHTS, offsets[data], len(data))
                    tensor.ClearField("raw_data")
            (folder / GRAPHS[device]).write_bytes(model.SerializeToString())


def _compress(traced: onnx.ModelProto, levels: int, int8_products: bool) -> onnx.ModelProto:
    model = onnx.ModelProto()
    model.CopyFrom(traced)
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    stored: dict[str, np.ndarray] = {}
    nodes = []
    for node in model.graph.node:
        position = {"MatMul": 1, "Gather": 0}.get(node.op_type)
        name = node.input[position] if position is not None else ""
        if name in weights and weights[name].ndim == 2 and weights[name].size >= LARGE:
            is_table = node.op_type == "Gather"
            stored |= _quantize(name, weights[name], levels, is_table)
            nodes += _lookup(node) if is_table else _product(node, int8_products)
        elif node.op_type == "LSTM":
            for name in node.input[1:3]:  # [1, 4 * hidden, inputs]
                quantized = _quantize(name, weights[name][0].T, levels, is_table=False)
                stored |= {key: array[None] for key, array in quantized.items()}
                if int8_products:
                    stored[f"{name}.zero"] = np.zeros(weights[name].shape[:2], np.int8)
            nodes += _recurrence(node, int8_products)
        else:
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    for name, array in weights.items():
        if name in used and array.dtype == np.float32 and array.size >= SHARED:
            stored[f"{name}.half"] = array.astype(np.float16)
            nodes.insert(0, _to_float(f"{name}.half", name))
        elif name in used:
            stored[name] = array
    graph = helper.make_graph(
        nodes,
        "conjsplit",
        model.graph.input,
        model.graph.output,
        [numpy_helper.from_array(array, name) for name, array in stored.items()],
    )
    _fuse_biases(graph)
    opsets = [helper.make_opsetid("", OPSET)]
    opsets += [helper.make_opsetid("com.microsoft", 1)] * int8_products
    return helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version)


def _fuse_biases(graph: onnx.GraphProto) -> None:
    """An int8 product can add its bias as it goes, which the runtime does not see by itself."""
    vectors = {t.name.removesuffix(".half") for t in graph.initializer if len(t.dims) == 1}
    uses = Counter(name for node in graph.node for name in node.input)
    products = {n.output[0]: n for n in graph.node if n.op_type == "DynamicQuantizeMatMul"}
    for node in [node for node in graph.node if node.op_type == "Add"]:
        bias, result = node.input
        if bias in vectors and result in products and uses[result] == 1:
            products[result].input.extend(["", bias])
            products[result].output[0] = node.output[0]
            graph.node.remove(node)


def _quantize(name: str, matrix: np.ndarray, levels: int, is_table: bool) -> dict[str, np.ndarray]:
    levels = FULL_LEVELS if is_table else levels
    scale = np.abs(matrix).max(axis=int(is_table), keepdims=is_table).clip(min=1e-3) / levels
    return {f"{name}.int8": np.round(matrix / scale).astype(np.int8), f"{name}.scale": scale}


def _node(op: str, inputs: list[str], output: str, **attributes: object) -> onnx.NodeProto:
    return helper.make_node(op, inputs, [output], name=f"{output}/{op}", **attributes)  # type: ignore[arg-type]


def _to_float(name: str, output: str) -> onnx.NodeProto:
    return _node("Cast", [name], output, to=TensorProto.FLOAT)


def _lookup(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    (table, indexes), (output,) = node.input, node.output
    return [
        _node("Gather", [f"{table}.int8", indexes], f"{output}.int8"),
        _node("Gather", [f"{table}.scale", indexes], f"{output}.scale"),
        _to_float(f"{output}.int8", f"{output}.float"),
        _node("Mul", [f"{output}.float", f"{output}.scale"], output),
    ]


def _product(node: onnx.NodeProto, in_int8: bool) -> list[onnx.NodeProto]:
    (states, matrix), (output,) = node.input, node.output
    if in_int8:
        inputs = [states, f"{matrix}.int8", f"{matrix}.scale"]
        return [_node("DynamicQuantizeMatMul", inputs, output, domain="com.microsoft")]
    return [
        _to_float(f"{matrix}.int8", f"{output}.float"),
        _node("Mul", [f"{output}.float", f"{matrix}.scale"], f"{output}.matrix"),
        _node("MatMul", [states, f"{output}.matrix"], output),
    ]


def _recurrence(node: onnx.NodeProto, in_int8: bool) -> list[onnx.NodeProto]:
    states, *matrices = node.input[:3]
    options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
    if in_int8:
        inputs = [states, *(f"{matrix}.int8" for matrix in matrices), *node.input[3:]]
        inputs += [""] * (8 - len(inputs))  # the optional ones
        inputs += [f"{matrix}.{part}" for matrix in matrices for part in ("scale", "zero")]
        options["domain"] = "com.microsoft"
        return [helper.make_node("DynamicQuantizeLSTM", inputs, node.output, node.name, **options)]
    restore = [
        step
        for matrix in matrices
        for step in (
            _to_float(f"{matrix}.int8", f"{matrix}.float"),
            _node("Mul", [f"{matrix}.float", f"{matrix}.scale"], f"{matrix}.scaled"),
            _node("Transpose", [f"{matrix}.scaled"], f"{matrix}.restored", perm=[0, 2, 1]),
        )
    ]
    inputs = [states, *(f"{matrix}.restored" for matrix in matrices), *node.input[3:]]
    return [*restore, helper.make_node("LSTM", inputs, node.output, node.name, **options)]
