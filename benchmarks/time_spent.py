"""Where a model's CPU time goes, and how near its int8 products come to this core's peak."""

import argparse
import json
import math
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from benchmarks.plain_text import as_text, gold_sentences
from conjsplit import Splitter, parser, splitter
from conjsplit.model_folder import GRAPHS, bundled_models
from conjsplit.runtime import CPU

Call = tuple[list[str], dict[str, np.ndarray]]
_KINDS = {
    "MatMulIntegerToFloat": "int8 products",
    "QuantizeLinear": "int8 products",
    "DynamicQuantizeLSTM": "int8 LSTMs",
    "MatMul": "float products",
    "FusedMatMul": "float products",
}
_PEAK_SHAPE = (960, 512, 1024)  # rows, inputs, outputs: long enough, and within the cache


def _session(graph: str | bytes, profile: str = "") -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_mem_pattern = 1, False
    options.enable_profiling, options.profile_file_prefix = bool(profile), profile
    return onnxruntime.InferenceSession(graph, options, [CPU])


def peak_operations() -> float:
    """Each second, in the best of 200 large products by the same kernel."""
    rows, inputs, outputs = _PEAK_SHAPE
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["product"])],
        "peak",
        [helper.make_tensor_value_info("left", TensorProto.UINT8, [rows, inputs])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, None)],
        [numpy_helper.from_array(np.ones((inputs, outputs), np.int8), "right")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    session, left = _session(model.SerializeToString()), np.ones((rows, inputs), np.uint8)
    times = []
    for _ in range(200):
        began = time.perf_counter()
        session.run(None, {"left": left})
        times.append(time.perf_counter() - began)
    return 2 * math.prod(_PEAK_SHAPE) / min(times)


def stages(model: Splitter, texts: list[str]) -> tuple[dict[str, float], list[Call]]:
    """Seconds in each stage, and what the network was given."""
    spent: dict[str, float] = dict.fromkeys(("network", "parsing", "decoding", "splitting"), 0.0)
    calls: list[Any] = []

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            began = time.perf_counter()
            result = function(*arguments)
            result = [*result] if stage == "decoding" else result
            spent[stage] += time.perf_counter() - began
            calls.extend([arguments] * (stage == "network"))
            return result

        return wrapper

    with ExitStack() as stack:
        for stage, owner, name in (
            ("network", model._parser.session, "run"),
            ("parsing", model._parser, "parse"),
            ("decoding", parser, "decode_batch"),
            ("splitting", splitter, "Words"),
            ("splitting", splitter, "rewrite"),
        ):
            stack.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        began = time.perf_counter()
        deque(model.split(texts, lines=True), 0)
        total = time.perf_counter() - began
    parsing = spent.pop("parsing")
    spent["word pieces and batches"] = parsing - spent["network"] - spent["decoding"]
    spent["tokenising and the rest"] = total - parsing - spent["splitting"]
    return spent, calls


def operators(graph: Path, calls: list[Call]) -> tuple[Counter[str], int]:
    """Microseconds in each kind of operator, and the int8 operations done, padding included."""
    stored = onnx.load(graph, load_external_data=False).graph
    shapes = {t.name: t.dims for t in stored.initializer if t.name.endswith(".int8")}
    weights = {
        node.name: sum(math.prod(shapes[name]) for name in node.input if name in shapes)
        for node in stored.node
        if node.domain
    }
    with tempfile.TemporaryDirectory() as folder:
        session = _session(str(graph), f"{folder}/profile")
        for call in calls:
            session.run(*call)
        events = json.loads(Path(session.end_profiling()).read_bytes())
    spent: Counter[str] = Counter()
    operations = 0
    for event in (event for event in events if event["cat"] == "Node"):
        spent[_KINDS.get(event["args"]["op_name"], "other operators")] += event["dur"]
        if count := weights.get(event["name"].removesuffix("_kernel_time")):
            (shape,) = event["args"]["output_type_shape"][0].values()
            operations += 2 * count * math.prod(shape[:-1])
    return spent, operations


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data_dir", type=Path)
    arguments.add_argument("--models", nargs="+", default=bundled_models())
    args = arguments.parse_args()
    dev = [gold_sentences(args.data_dir, name, "dev") for name in ("craft", "genia", "ewt", "gum")]
    texts = [as_text(sentence)[0] for sentences in dev for sentence in sentences]
    for name in args.models:
        model = Splitter(name, device="cpu")
        deque(model.split(texts[:300], lines=True), 0)
        spent, calls = stages(model, texts[300:])
        kinds, operations = operators(model._parser.model.path / GRAPHS["cpu"], calls)
        total, network, peak = sum(spent.values()), spent.pop("network"), peak_operations()
        spent = {kind: network * part / kinds.total() for kind, part in kinds.items()} | spent
        print(f"{name}: {1e6 * total / len(texts[300:]):.0f} µs for each of {len(texts[300:])}")
        print("\n".join(f"  {seconds / total:6.1%}  {stage}" for stage, seconds in spent.items()))
        in_int8 = sum(seconds for stage, seconds in spent.items() if "int8" in stage)
        print(f"  Of the peak of {peak / 1e9:.0f} billion int8 operations a second:")
        for within, seconds in (
            ("int8 operators", in_int8),
            ("network", network),
            ("whole", total),
        ):
            print(f"  {operations / seconds / peak:6.1%}  in the {within}")


if __name__ == "__main__":
    main()
