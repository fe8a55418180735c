"""Networks, training and ONNX export. Needs the `train` extra."""
