"""Networks, training and ONNX export. Needs the `train` extra."""

import conjsplit  # noqa: F401  (turns off ONNX Runtime's telemetry before any module imports it)
