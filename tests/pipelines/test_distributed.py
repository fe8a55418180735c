"""Object storage, a Dask cluster and a user's own pipeline. All servers are on loopback."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

from conjsplit import ConjsplitError
from conjsplit.model_folder import BUNDLED
from pipelines.layout import Layout
from pipelines.lock import locked
from tests.helpers import BIN, all_rows, conjsplit


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start(stack, *command, **options):
    process = subprocess.Popen([BIN / command[0], *map(str, command[1:])], **options)
    stack.callback(process.wait)
    stack.callback(process.kill)
    return process


@pytest.fixture
def s3(monkeypatch):
    moto = pytest.importorskip("moto.server", reason="needs moto")
    import boto3

    server = moto.ThreadedMotoServer("127.0.0.1", free_port(), verbose=False)
    server.start()
    settings = {
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    client = boto3.client("s3")
    client.create_bucket(Bucket="data")
    yield client
    server.stop()


def without_paths(tables):
    return {
        table: [{k: v for k, v in row.items() if k not in ("doc_id", "source")} for row in found]
        for table, found in tables.items()
    }


def test_s3_in_and_out(s3, corpus, finished, tmp_path):
    s3.upload_file(str(corpus), "data", "in/cases.txt")
    arguments = (
        "run",
        "s3://data/in",
        "--lines",
        "--output",
        "s3://data/out",
        "--shard-bytes",
        8000,
    )
    conjsplit(*arguments, "--workers", 1)
    for item in s3.list_objects_v2(Bucket="data", Prefix="out/")["Contents"]:
        (tmp_path / item["Key"]).parent.mkdir(parents=True, exist_ok=True)
        s3.download_file("data", item["Key"], str(tmp_path / item["Key"]))
    assert without_paths(all_rows(tmp_path / "out")) == without_paths(all_rows(finished))
    assert "2 of 2 shards are already done" in conjsplit(*arguments).stderr
    exported = (
        conjsplit("export", run, "--to", "lines").stdout for run in ("s3://data/out", finished)
    )
    assert len(set(exported)) == 1

    layout = Layout("s3://data/out")
    with locked(layout), pytest.raises(ConjsplitError, match="Another run"), locked(layout):
        pass


def test_a_worker_loads_a_model_staged_in_object_storage(s3, tmp_path):
    from conjsplit.model_folder import open_model
    from pipelines.models import shared_splitter, stage_model

    folder = shutil.copytree(BUNDLED / "accurate", tmp_path / "mine")
    location = stage_model(open_model(folder), Layout("s3://data/staged"))
    shutil.rmtree(folder)
    assert next(shared_splitter(location).split("Bees make honey and wax.")).status == "split"


def test_a_dask_cluster_survives_a_killed_worker(corpus, finished, tmp_path):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    address, out = f"tcp://127.0.0.1:{free_port()}", tmp_path / "out"
    shutil.copytree(BUNDLED / "accurate", tmp_path / "driver/mine")
    loopback = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
    with ExitStack() as stack:
        start(
            stack,
            "dask",
            "scheduler",
            *loopback,
            "--port",
            address.rpartition(":")[2],
            cwd=tmp_path,
        )
        worker = ("dask", "worker", address, *loopback, "--nthreads", 1, "--no-nanny")
        workers = [start(stack, *worker, cwd=tmp_path) for _ in range(2)]
        with distributed.Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        flags = ("--model", "mine", "--runner", "DaskRunner", "--dask_client_address", address)
        run = ("conjsplit", "run", corpus, "--lines", "--output", out, "--shard-bytes", 100, *flags)
        driver = start(stack, *run, cwd=tmp_path / "driver")
        while len(Layout(str(out)).marked_shards()) < 5:
            assert driver.poll() is None
            time.sleep(0.01)
        workers[0].kill()
        done_at_kill = len(Layout(str(out)).marked_shards())
        assert driver.wait(timeout=180) == 0
    assert done_at_kill < json.loads((out / "manifest.json").read_text())["shards"]
    assert all_rows(out) == all_rows(finished)


def test_the_transform_and_the_handler_in_a_users_pipeline():
    import apache_beam as beam
    from apache_beam.ml.inference.base import RunInference
    from apache_beam.testing.util import assert_that, equal_to

    from pipelines.transforms import SplitSentences, SplitterHandler

    text = "It rained. Bees make honey and wax."
    pipeline = beam.Pipeline("FnApiRunner")
    keyed = pipeline | "Pairs" >> beam.Create([("a", text)]) | SplitSentences(min_confidence=0.5)
    counts = keyed | beam.MapTuple(lambda key, sentence: (key, len(sentence.splits)))
    assert_that(counts, equal_to([("a", 1), ("a", 2)]), label="Keyed")
    results = pipeline | beam.Create([text]) | RunInference(SplitterHandler())
    statuses = results | beam.Map(lambda result: [s.status for s in result.inference])
    assert_that(statuses, equal_to([["no_coordination", "split"]]))
    (counter,) = (
        pipeline.run()
        .metrics()
        .query(beam.metrics.MetricsFilter().with_name("sentences"))["counters"]
    )
    assert counter.result == 2
