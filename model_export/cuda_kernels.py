"""Checks a graph against the kernels of ONNX Runtime's CUDA provider, without a GPU.

A node with no kernel would not fail: it would run on the CPU, between two copies.
`python -m model_export.cuda_kernels` rewrites the list from an installed `onnxruntime-gpu`.
"""

import json
from collections import defaultdict
from pathlib import Path

import onnx

from model_export.graphs import OPSET

KERNELS = Path(__file__).with_suffix(".json")


def missing_cuda_kernels(model: onnx.ModelProto) -> list[str]:
    """Operators, each with the type that CUDA cannot run it on."""
    kernels = json.loads(KERNELS.read_text())["kernels"]
    graph = onnx.shape_inference.infer_shapes(model).graph
    types = {v.name: v.type.tensor_type.elem_type for v in (*graph.input, *graph.value_info)}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    missing = set()
    for node in graph.node:
        if node.op_type != "Constant":
            data = node.input[1 if node.op_type == "Where" else 0]
            kind = onnx.TensorProto.DataType.Name(types.get(data, 0)).lower()
            if node.domain or kind not in kernels.get(node.op_type, "").split():
                missing.add(f"{node.op_type} on {kind}")
    return sorted(missing)


def _installed_kernels() -> dict[str, object]:
    import onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import get_all_opkernel_def

    found = defaultdict(set)
    for kernel in get_all_opkernel_def():
        low, high = kernel.version_range
        if (
            kernel.provider == "CUDAExecutionProvider"
            and not kernel.domain
            and low <= OPSET <= high
        ):
            constraints = kernel.type_constraints
            names = (
                constraints.get("T")
                or constraints.get("T1")
                or next(iter(constraints.values()), [])
            )
            found[kernel.op_name] |= {name[7:-1] for name in names if name.startswith("tensor(")}
    if not found:
        raise SystemExit("This onnxruntime has no CUDA kernels. Install onnxruntime-gpu.")
    kernels = {name: " ".join(sorted(kinds)) for name, kinds in sorted(found.items())}
    return {"onnxruntime": onnxruntime.__version__, "opset": OPSET, "kernels": kernels}


if __name__ == "__main__":
    KERNELS.write_text(json.dumps(_installed_kernels(), indent=1) + "\n")
