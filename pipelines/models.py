"""Gets a model to the workers, and loads it once in each process."""

import atexit
import json
import shutil
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import Any

from conjsplit.model_folder import BUNDLED, DESCRIPTION, ModelFolder, files_of
from conjsplit.splitter import Splitter
from pipelines import storage
from pipelines.layout import Layout

_loading = threading.Lock()


def stage_model(model: ModelFolder, layout: Layout) -> str:
    """Copy a user's model into the output, the one place that every worker must reach anyway."""
    if model.path.parent == BUNDLED:
        return model.path.name
    folder = f"{layout.state}/model/{model.checksum[:16]}"
    for name in (*model.files, DESCRIPTION):
        if not storage.stat(f"{folder}/{name}"):
            storage.write(f"{folder}/{name}", (model.path / name).read_bytes(), layout.staging)
    return folder


def shared_splitter(model: str, **options: Any) -> Splitter:
    with _loading:
        return _splitter(model, **options)


@cache
def _splitter(model: str, **options: Any) -> Splitter:
    return Splitter(_download(model) if storage.is_remote(model) else model, **options)


@cache
def _download(url: str) -> Path:
    folder = tempfile.mkdtemp(prefix="conjsplit-model-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    storage.copy(f"{url.rstrip('/')}/{DESCRIPTION}", f"{folder}/{DESCRIPTION}")
    for name in files_of(json.loads(Path(folder, DESCRIPTION).read_bytes())):
        storage.copy(f"{url.rstrip('/')}/{name}", f"{folder}/{name}")
    return Path(folder)
