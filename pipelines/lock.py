"""Keeps two runs out of one output folder."""

import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from conjsplit.errors import ConjsplitError
from pipelines import storage
from pipelines.layout import Layout

LEASE_SECONDS = 120


@contextmanager
def locked(layout: Layout) -> Iterator[None]:
    path = f"{layout.state}/lock"
    if storage.is_remote(path):
        with _lease(layout, path):
            yield
        return
    os.makedirs(layout.state, exist_ok=True)
    lock = FileLock(path)  # the system frees it however the process ends
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise _busy(layout, "") from None
    try:
        yield
    finally:
        lock.release()


def _busy(layout: Layout, detail: str) -> ConjsplitError:
    return ConjsplitError(
        f"Another run is writing to {layout.root}{detail}. Wait for it, or choose another --output."
    )


@contextmanager
def _lease(layout: Layout, path: str) -> Iterator[None]:
    """Object stores have no locks, so the holder keeps renewing a file that would expire."""
    holder = {"host": socket.gethostname(), "pid": os.getpid(), "token": uuid.uuid4().hex}
    detail = f" (if it has died, its lease ends within {LEASE_SECONDS} s)"

    def renew() -> None:
        with storage.create(path) as file:
            file.write(json.dumps({**holder, "until": time.time() + LEASE_SECONDS}).encode())

    def keep_renewing() -> None:
        while not done.wait(LEASE_SECONDS / 4):
            with suppress(ConjsplitError):
                renew()

    if storage.stat(path):
        other = json.loads(storage.read(path))
        has_died = other["host"] == holder["host"] and not _is_running(other["pid"])
        if other["until"] > time.time() and not has_died:
            raise _busy(layout, detail)
    renew()
    time.sleep(0.5)  # of two runs that start together, the later write wins
    if json.loads(storage.read(path))["token"] != holder["token"]:
        raise _busy(layout, detail)
    done = threading.Event()
    renewer = threading.Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        storage.delete(path)


def _is_running(pid: int) -> bool:
    return not os.path.isdir("/proc") or os.path.exists(f"/proc/{pid}")
