import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import duckdb
import pandas
import psutil
import pytest

from conjsplit import ConjsplitError
from conjsplit.model_folder import BUNDLED
from pipelines import local_workers, storage
from pipelines.cli import main
from pipelines.layout import Layout
from pipelines.models import shared_splitter
from pipelines.plan import Plan
from pipelines.shard_job import process_shard
from pipelines.sources.records import ReadSettings
from tests.helpers import BIN, CASES, TABLES, all_rows, conjsplit, rows


@pytest.fixture
def run(monkeypatch, capsys):
    """`conjsplit run` with the shards done in this process, which spares each test Beam's import."""

    def run_locally(job, shards, workers, gpus):
        for shard in shards:
            process_shard(shard, job.layout, job.reading, shared_splitter(job.model, **job.options))

    def run_command(*arguments):
        return main(["run", *map(str, arguments)]), capsys.readouterr().err

    monkeypatch.setattr(local_workers, "run_locally", run_locally)
    return run_command


@pytest.fixture
def small(tmp_path):
    (tmp_path / "a.txt").write_text("It rained.\r\n\r\nBees make honey and wax.", newline="")
    return tmp_path / "a.txt"


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def test_tables_match_the_library_and_open_elsewhere(finished, splitter):
    expected = list(splitter.split([case["text"] for case in CASES], lines=True))
    found = all_rows(finished)
    assert [r["text"] for r in found["splits"]] == [x.text for s in expected for x in s.splits]
    by_id = {row["doc_id"]: row["text"] for row in found["sentences"]}
    for row in found["coordinations"]:
        for span in (row["coordinator"], *row["separators"], *row["conjuncts"]):
            assert by_id[row["doc_id"]][span["start"] : span["end"]] == span["text"]
    for table in TABLES:
        count = duckdb.sql(f"SELECT count(*) FROM '{finished}/{table}/*.parquet'").fetchall()[0][0]
        assert count == len(pandas.read_parquet(finished / table))
        assert count == manifest(finished)["counts"]["rows"][table]


def test_rows_do_not_depend_on_shards(run, corpus, finished, tmp_path):
    assert run(corpus, "--lines", "--output", tmp_path)[0] == 0
    assert all_rows(tmp_path) == all_rows(finished)
    assert manifest(tmp_path)["shards"] == 1 < manifest(finished)["shards"]


def test_offsets_count_the_text_as_given(run, small, tmp_path):
    run(small, "--output", tmp_path / "out", "--tags", "all")
    first, second = rows(tmp_path / "out", "sentences")
    assert (second["doc_id"], second["sentence_id"], second["start"]) == (str(small), 1, 14)
    assert first["tokens"][1] == {"start": 3, "end": 9, "text": "rained", "tag": "VBD"}


def test_new_files_are_added_and_done_ones_left(run, small, tmp_path):
    out, update = tmp_path / "out", tmp_path / "b.txt"
    run(small, "--output", out)
    written = (out / "splits/part-000000.parquet").stat().st_mtime_ns
    update.write_text("We sell tea and jam.")
    assert run(update, "--output", out)[0] == run(small, update, "--output", out)[0] == 0
    assert (out / "splits/part-000000.parquet").stat().st_mtime_ns == written
    assert len(rows(out, "sentences")) == 3 and len(manifest(out)["inputs"]) == 2


def test_a_file_is_not_done_twice_under_another_name(run, small, tmp_path):
    out = tmp_path / "out"
    run(small, "--output", out)
    (tmp_path / "link").symlink_to(tmp_path)
    assert run(tmp_path / "link/a.txt", "--output", out)[0] == 0
    (tmp_path / "moved").mkdir()
    assert "moved since" in run(small.rename(tmp_path / "moved/a.txt"), "--output", out)[1]
    assert len(rows(out, "sentences")) == 2


def test_changes_are_refused_by_name_and_overwrite_spares_other_files(run, small, tmp_path):
    out = tmp_path / "out"
    run(small, "--output", out)
    before = all_rows(out)
    model = shutil.copytree(BUNDLED / "accurate", tmp_path / "model")
    description = json.loads((model / "model.json").read_text())
    description["calibration"] = {"raw": [0, 1], "calibrated": [0, 0.9]}
    (model / "model.json").write_text(json.dumps(description))
    assert "--min-confidence" in run(small, "--output", out, "--min-confidence", 0.99)[1]
    assert "made with the model" in run(small, "--output", out, "--model", model)[1]
    small.write_text("Other text.")
    assert f"{small} has changed" in run(small, "--output", out)[1]
    assert all_rows(out) == before and (out / "_SUCCESS").exists()

    (out / "splits/notes.md").write_text("mine")
    assert run(small, "--output", out, "--overwrite")[0] == 0
    assert [row["text"] for row in rows(out, "splits")] == ["Other text."]
    assert (out / "splits/notes.md").read_text() == "mine"


def test_files_of_others_are_never_replaced(run, small, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    code, message = run(small, "--output", tmp_path, "--overwrite")
    assert code == 1 and "in the way" in message
    assert (tmp_path / "manifest.json").read_text() == "mine"


def test_a_mistaken_field_can_be_corrected_without_overwrite(run, tmp_path):
    (tmp_path / "a.csv").write_text("id,body,status\nx,We sell tea and jam.,new\n")
    arguments = (tmp_path / "a.csv", "--output", tmp_path / "out", "--id-field", "id")
    assert "'body'" in run(*arguments)[1]
    assert run(*arguments, "--text-field", "body", "--keep", "status")[0] == 0
    assert [(r["doc_id"], r["kept_status"]) for r in rows(tmp_path / "out", "splits")] == [
        ("x", "new")
    ] * 2


def test_rejects_are_counted_and_too_many_fail_the_run(run, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Fine."}\n{bad\n{"text": ""}\n{"text": "Good."}\n')
    arguments = (tmp_path / "a.jsonl", "--output", tmp_path / "out", "--max-rejected")
    code, message = run(*arguments, 0.2)
    assert code == 1 and "1 of 4 records" in message and not (tmp_path / "out/_SUCCESS").exists()
    assert run(*arguments, 0.25)[0] == 0
    records = manifest(tmp_path / "out")["counts"]["records"]
    assert (records["in"], records["processed"], records["rejected"], records["empty"]) == (
        4,
        3,
        1,
        1,
    )
    assert [(r["position"], r["reason"]) for r in rows(tmp_path / "out", "rejected")] == [
        (18, "malformed")
    ]


def test_one_failing_sentence_keeps_its_row_and_spares_the_rest(run, tmp_path, monkeypatch):
    from conjsplit import splitter as module

    def rewrite(words, *rest, real=module.rewrite):
        return 1 / 0 if "jam" in words.text else real(words, *rest)

    monkeypatch.setattr(module, "rewrite", rewrite)
    (tmp_path / "a.txt").write_text("We sell tea and jam.\nBees make honey and wax.\n")
    assert run(tmp_path / "a.txt", "--lines", "--output", tmp_path / "out")[0] == 0
    assert [r["status"] for r in rows(tmp_path / "out", "sentences")] == ["whole", "split"]
    assert [r["reason"] for r in rows(tmp_path / "out", "rejected")] == ["parse_failed"]


def test_a_full_disk_at_any_step_is_clear_and_resumable(run, small, tmp_path, monkeypatch):
    run(small, "--lines", "--shard-bytes", 12, "--output", tmp_path / "clean")
    real_rename, failures = storage.rename, 0
    for step in range(100):
        calls = iter(range(100))

        def rename(source, target, calls=calls, step=step):
            if next(calls) == step:
                raise OSError(errno.ENOSPC, "No space left on device")
            real_rename(source, target)

        arguments = (small, "--lines", "--shard-bytes", 12, "--output", tmp_path / str(step))
        monkeypatch.setattr(storage, "rename", rename)
        code, message = run(*arguments)
        if code == 0:
            break
        failures += 1
        assert "Make room" in message and not (tmp_path / f"{step}/_SUCCESS").exists()
        assert run(*arguments)[0] == 0
        assert all_rows(tmp_path / str(step)) == all_rows(tmp_path / "clean")
    assert failures > 15


def test_a_shard_run_twice_at_once_leaves_no_duplicate(finished, splitter, tmp_path):
    layout = Layout(str(shutil.copytree(finished, tmp_path / "copy")))
    shard = Plan.load(layout).shards[0]
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(
                lambda _: process_shard(shard, layout, ReadSettings(lines=True), splitter), "ab"
            )
        )
    assert all_rows(layout.root) == all_rows(finished)


def test_resplit_equals_a_run_with_those_settings(run, corpus, finished, tmp_path):
    flags = ("--min-confidence", 0.95, "--verbatim", "--max-splits", 3)
    run(corpus, "--lines", "--output", tmp_path / "direct", *flags)
    conjsplit("resplit", finished, "--output", tmp_path / "again", *flags)
    assert all_rows(tmp_path / "again") == all_rows(tmp_path / "direct") != all_rows(finished)
    assert (
        manifest(tmp_path / "again")["counts"]["records"] == manifest(finished)["counts"]["records"]
    )


@contextmanager
def started(command, output, shards_done):
    def hear_interrupts():  # a shell's background job passes on a deafness to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"start_new_session": True, "preexec_fn": hear_interrupts}
    driver = psutil.Popen(command, stderr=subprocess.PIPE, text=True, **options)
    try:
        while len(Layout(str(output)).marked_shards()) < shards_done:
            assert driver.poll() is None, driver.stderr.read()
            time.sleep(0.01)
        yield driver, driver.children(recursive=True)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(driver.pid, signal.SIGKILL)
        driver.communicate()


def assert_all_end(processes):
    _, alive = psutil.wait_procs(processes, timeout=3)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


def test_interrupts_and_kills_leave_no_worker_and_lose_no_row(corpus, finished, tmp_path):
    out = tmp_path / "out"
    arguments = ["run", corpus, "--lines", "--output", out, "--shard-bytes", "60", "--workers", "2"]
    with started([BIN / "conjsplit", *arguments], out, 3) as (driver, workers):
        for process in workers:
            process.suspend()
        assert not any(process.net_connections("inet") for process in (driver, *workers))
        assert "Another run" in conjsplit(*arguments, check=False).stderr
        os.killpg(driver.pid, signal.SIGINT)
        assert driver.wait(60) == 130
        for process in workers:
            with suppress(psutil.NoSuchProcess):
                process.resume()
        assert_all_end(workers)
    done = len(Layout(str(out)).marked_shards())
    with started([BIN / "conjsplit", *arguments], out, done + 3) as (driver, workers):
        driver.kill()
        assert_all_end(workers)
    conjsplit(*arguments)
    assert all_rows(out) == all_rows(finished)
    assert 0 < manifest(out)["timings"]["shards_run"] <= manifest(out)["shards"] - 6


def test_a_worker_that_cannot_write_gives_one_line(corpus, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    result = conjsplit("run", corpus, "--output", tmp_path, check=False, preexec_fn=limit_file_size)
    assert result.returncode == 1 and result.stderr.splitlines()[1:] == [
        "conjsplit: Cannot write: File too large. Make room and run the same command; finished work is kept."
    ]


def test_a_newer_output_is_refused(finished, tmp_path):
    layout = Layout(str(tmp_path))
    (tmp_path / "manifest.json").write_text(
        json.dumps({**manifest(finished), "format_version": 99})
    )
    with pytest.raises(ConjsplitError, match="Upgrade"):
        layout.read_json(layout.manifest)
