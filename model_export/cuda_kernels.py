"""Checks a graph against the kernels of ONNX Runtime's CUDA provider, without a GPU.

A node with no kernel would not fail: it would run on the CPU, between two copies.
"""

import onnx

_FLOATS = {"FLOAT", "FLOAT16"}
_NUMBERS = _FLOATS | {"INT32", "INT64"}
# For opset 18, from docs/OperatorKernels.md in microsoft/onnxruntime. The runtime cannot list
# them itself without a GPU. Add an operator only after finding it there.
_GROUPS = {
    "ArgMax Conv Erf Exp Gemm LayerNormalization Log LogSoftmax LSTM MatMul Relu Sigmoid Softmax "
    "Sqrt Tanh": _FLOATS,
    "Abs Add Div Greater GreaterOrEqual Less LessOrEqual Max Min Mod Mul Neg Pow ReduceMax "
    "ReduceSum Sub Where": _NUMBERS,
    "Cast Concat Expand Flatten Gather GatherElements Identity Reshape ScatterElements Shape Slice "
    "Split Squeeze Transpose Unsqueeze": _NUMBERS | {"BOOL", "INT8"},
    "NonZero": {"BOOL"},
    "And Not Or": {"BOOL"},
    "Clip": _FLOATS | {"INT64"},
    "ConstantOfShape": {"INT64"},
    "Equal": _NUMBERS | {"BOOL"},
    "Range": {"FLOAT", "INT32", "INT64"},
}
_KERNELS = {op: types for ops, types in _GROUPS.items() for op in ops.split()}


def missing_cuda_kernels(model: onnx.ModelProto) -> list[str]:
    """Operators, each with the type that CUDA is not known to run it on."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    types = {v.name: v.type.tensor_type.elem_type for v in (*graph.input, *graph.value_info)}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    missing = set()
    for node in graph.node:
        if node.op_type != "Constant":
            data = node.input[1 if node.op_type == "Where" else 0]
            kind = onnx.TensorProto.DataType.Name(types.get(data, 0))
            if node.domain or kind not in _KERNELS.get(node.op_type, ()):
                missing.add(f"{node.op_type} on {kind.lower()}")
    return sorted(missing)
