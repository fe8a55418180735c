"""ONNX Runtime sessions, on the device that was asked for or not at all."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import TypeAlias

import onnxruntime

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import GRAPHS

CUDA = "CUDAExecutionProvider"
CPU = "CPUExecutionProvider"
Session: TypeAlias = onnxruntime.InferenceSession


def open_session(graph: Path, provider: str = CPU, threads: int = 1) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures reach the caller as exceptions
    options.enable_mem_pattern = False  # a plan for each input shape would only pile up
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return Session(str(graph), options, providers=[provider])


def open_on_device(folder: Path, device: str, threads: int) -> tuple[Session, str]:
    """A session, and the device that it really runs on."""
    if session := _open_on_cuda(folder, device, threads):
        return session, "cuda"
    return open_session(folder / GRAPHS["cpu"], CPU, threads), "cpu"


def choose_device(folder: Path, device: str) -> str:
    return "cuda" if _open_on_cuda(folder, device, 1) else "cpu"


def _open_on_cuda(folder: Path, device: str, threads: int) -> Session | None:
    if device != "cpu" and CUDA in onnxruntime.get_available_providers():
        # Without a working CUDA the provider is still listed, and the session takes the CPU after
        # printing why, partly to standard output, which is where our results go.
        onnxruntime.set_default_logger_severity(4)
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
            session = open_session(folder / GRAPHS["cuda"], CUDA, threads)
        if CUDA in session.get_providers():
            return session
    if device == "cuda":
        raise ConjsplitError(
            "ONNX Runtime cannot use CUDA here. On a machine with an NVIDIA driver, run "
            "`pip uninstall onnxruntime onnxruntime-gpu`, then "
            "`pip install 'onnxruntime-gpu[cuda,cudnn]'`; or use --device cpu."
        )
    return None
