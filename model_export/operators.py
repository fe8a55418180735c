"""What replaces a lookup, a product or an LSTM once its weights are integers.

In int8, every scale is fixed at export. One taken from the batch, as is usual, would let a
sentence change its neighbours' results.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from model_export.ranges import Range
from model_export.weights import Tensors, quantized_matrix, quantized_table

_CONTRIB = "com.microsoft"
_SATURATING = 30.0  # a gate with this bias is wide open


class Operators:
    """Collects the new graph's nodes, and the tensors that they need."""

    def __init__(self, weights: Tensors, levels: int, ranges: dict[str, Range]) -> None:
        self.weights, self.levels, self.ranges = weights, levels, ranges
        self.nodes: list[onnx.NodeProto] = []
        self.stored: Tensors = {}

    def add(self, op: str, inputs: list[str], output: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(op, inputs, [output], f"{output}/{op}", **attributes))
        return output

    def constant(self, name: str, value: Any, kind: type = np.float32) -> str:
        self.stored[name] = np.array(value, kind)
        return name

    def lookup(self, node: onnx.NodeProto) -> None:
        (table, indexes), (output,) = node.input, node.output
        self.stored |= quantized_table(table, self.weights[table])
        for part in ("int8", "scale"):
            self.add("Gather", [f"{table}.{part}", indexes], f"{output}.{part}")
        self._restore(output, output)

    def float_product(self, node: onnx.NodeProto) -> None:
        (states, matrix), (output,) = node.input, node.output
        if f"{matrix}.int8" not in self.stored:
            self.stored |= quantized_matrix(matrix, self.weights[matrix], self.levels)
            self._restore(matrix, f"{matrix}.restored")
        self.add("MatMul", [states, f"{matrix}.restored"], output)

    def int8_product(self, node: onnx.NodeProto) -> None:
        (states, matrix), (output,) = node.input, node.output
        rounded, step, zero = (f"{states}.{part}" for part in ("uint8", "step", "zero"))
        if step not in self.stored:
            low, high = self.ranges[states]
            self.constant(step, (high - low) / 255)
            self.constant(zero, round(-255 * low / (high - low)), np.uint8)
            self.add("QuantizeLinear", [states, step, zero], rounded)
        self.stored |= quantized_matrix(matrix, self.weights[matrix], self.levels)
        inputs = [rounded, f"{matrix}.int8", step, f"{matrix}.scale", zero]
        self.add("MatMulIntegerToFloat", inputs, output, domain=_CONTRIB)

    def float_recurrence(self, node: onnx.NodeProto) -> None:
        inputs = list(node.input)
        for at, matrix in enumerate(node.input[1:3], 1):  # [1, 4 * hidden, inputs]
            self._store_gates(matrix, self.weights[matrix][0])
            scaled = self._restore(matrix, f"{matrix}.scaled")
            inputs[at] = self.add("Transpose", [scaled], f"{matrix}.restored", perm=[0, 2, 1])
        options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
        self.nodes.append(helper.make_node("LSTM", inputs, node.output, node.name, **options))

    def int8_recurrence(self, node: onnx.NodeProto) -> None:
        """The runtime's only int8 LSTM takes its scales from the data, so we pin their extremes.

        For the input, a step is added that holds both ends of its range. For the state, two units
        are added that climb to 1 and to -1 as fast as any can. Both are cut from the output.
        """
        (states, entering, recurring, bias), output = node.input[:4], node.output[0]
        hidden = self.weights[recurring].shape[2]
        self._store_gates(entering, _two_more_units(self.weights[entering][0]))
        square = np.pad(self.weights[recurring][0], ((0, 0), (0, 2)))
        self._store_gates(recurring, _two_more_units(square))
        biases = _two_more_units(self.weights[bias].reshape(2, -1).sum(0)[:, None]).reshape(4, -1)
        biases[:, hidden:] = _SATURATING
        biases[3, -1] = -_SATURATING  # the cell gate
        self.constant(bias, [np.append(biases, 0 * biases)])

        inputs = [self._pinned(states, self.weights[entering].shape[2]), f"{entering}.int8"]
        inputs += [f"{recurring}.int8", bias, "", "", "", ""]
        for matrix in (entering, recurring):
            zero = self.constant(f"{matrix}.zero", np.zeros((1, biases.size)), np.int8)
            inputs += [f"{matrix}.scale", zero]
        whole = self.add(
            "DynamicQuantizeLSTM",
            inputs,
            f"{output}.whole",
            hidden_size=hidden + 2,
            domain=_CONTRIB,
        )  # [words + 1, 1, batch, hidden + 2]
        self._slice(whole, output, ends={0: -1, 3: hidden})

    def _pinned(self, states: str, width: int) -> str:
        """[words, batch, width] -> [words + 1, batch, width]."""
        low, high = self.ranges[states]
        ends = [self.constant(f"{states}.low", low), self.constant(f"{states}.high", high)]
        clipped = self.add("Clip", [states, *ends], f"{states}.clipped")
        shape = self.add("Shape", [states], f"{states}.step_shape", start=1)
        extremes = self.constant(f"{states}.extremes", np.resize([low, high], (1, 1, width)))
        last = self.add("Expand", [extremes, shape], f"{states}.last")
        return self.add("Concat", [clipped, last], f"{states}.pinned", axis=0)

    def _slice(self, whole: str, output: str, ends: dict[int, int]) -> None:
        parts = {"starts": [0] * len(ends), "ends": [*ends.values()], "axes": [*ends]}
        names = [self.constant(f"{output}.{name}", part, np.int64) for name, part in parts.items()]
        self.add("Slice", [whole, *names], output)

    def _store_gates(self, name: str, matrix: np.ndarray) -> None:
        quantized = quantized_matrix(name, matrix.T, self.levels)
        self.stored |= {key: array[None] for key, array in quantized.items()}

    def _restore(self, name: str, output: str) -> str:
        whole_numbers = self.add("Cast", [f"{name}.int8"], f"{name}.float", to=TensorProto.FLOAT)
        return self.add("Mul", [whole_numbers, f"{name}.scale"], output)


def _two_more_units(matrix: np.ndarray) -> np.ndarray:
    """[4 * hidden, n] -> [4 * (hidden + 2), n], with zeros."""
    gates = matrix.reshape(4, -1, matrix.shape[1])
    return np.pad(gates, ((0, 0), (0, 2), (0, 0))).reshape(-1, matrix.shape[1])
