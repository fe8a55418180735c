"""The range of each activation that the CPU graph rounds to 8 bits, as measured on sample text."""

from collections.abc import Collection, Iterable

import numpy as np
import onnx
import onnxruntime

from conjsplit.runtime import CPU

Range = tuple[float, float]
# A range holds all the values of this share of sentences. A wider one rounds more coarsely.
COVERED = 0.75


def measure_ranges(
    traced: onnx.ModelProto, names: Collection[str], samples: Iterable[dict[str, np.ndarray]]
) -> dict[str, Range]:
    tapped = onnx.ModelProto()
    tapped.CopyFrom(traced)
    tapped.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(tapped.SerializeToString(), options, [CPU])
    wanted = [value.name for value in traced.graph.input]
    extremes = [
        [
            (-values.min(), values.max())
            for values in session.run([*names], {name: inputs[name] for name in wanted})
        ]
        for inputs in samples
    ]  # [samples, names, 2]
    reaches = np.quantile(extremes, COVERED, axis=0).clip(min=1e-3).tolist()
    return {name: (-down, up) for name, (down, up) in zip(names, reaches, strict=True)}
