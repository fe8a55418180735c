"""One self-contained page about a run. It reads the manifest and a sample, never whole tables."""

import random
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from conjsplit import drawing
from conjsplit.splitting.decisions import REASONS
from pipelines import storage
from pipelines.commit import CONFIDENCE_BINS
from pipelines.finished_run import FinishedRun, first_rejects
from pipelines.tables import Row

SAMPLE_SENTENCES = 300
SAMPLE_SHARDS = 20
SCANNED_IN_SHARD = 500
SHOWN_REJECTS = 50
_LINE_COLOURS = ("#2b7bba", "#c2479b", "#2e9960", "#d98a1f", "#7a5bc7")


def write_report(folder: str, training: Mapping[str, Any] | None = None) -> str:
    """`training` adds a model's `history` and `scores`. Returns the page's path."""
    run = FinishedRun(folder)
    manifest, counts = run.manifest, run.manifest["counts"]
    sample = _sample(run)
    labels = {c.reason or c.decision for row in sample for c in row.sentence.coordinations}
    page = Template(
        files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    ).substitute(
        conjunct_style=drawing.STYLE,
        subtitle=escape(
            f"Model {manifest['model']['name']}, minimum confidence "
            f"{manifest['settings']['min_confidence']}, finished {manifest['finished']}"
        ),
        headline=_headline(manifest),
        statuses=_bars(counts["status"]),
        decisions=_bars(counts["decision"]),
        reasons=_bars(counts["reason"], REASONS),
        confidence=_histogram(counts["confidence"], manifest["settings"]["min_confidence"]),
        rejects=_rejects(run),
        training=_training(training) if training else "",
        options="".join(f"<option>{escape(label)}</option>" for label in sorted(labels)),
        sample="".join(map(_sample_row, sample)),
    )
    storage.write(run.layout.report, page.encode(), run.layout.staging)
    return run.layout.report


def _sample(run: FinishedRun) -> list[Row]:
    rng = random.Random(0)
    shards = sorted(rng.sample(run.shards, min(SAMPLE_SHARDS, len(run.shards))))
    rows = [
        row
        for shard in shards
        for row in islice(run.rows_of(shard), SCANNED_IN_SHARD)
        if row.sentence.coordinations
    ]
    chosen = sorted(rng.sample(range(len(rows)), min(SAMPLE_SENTENCES, len(rows))))
    return [rows[at] for at in chosen]


def _sample_row(row: Row) -> str:
    labels = " ".join(f"{c.decision} {c.reason or ''}" for c in row.sentence.coordinations)
    place = escape(f"{row.doc_id.rpartition('/')[2]}, sentence {row.sentence_id}")
    return (
        f'<tr data-labels="{escape(labels)}"><td>{drawing.conjuncts_html(row.sentence)}'
        f'<div class="note">{place}</div></td><td>{drawing.splits_html(row.sentence)}</td></tr>\n'
    )


def _headline(manifest: Mapping[str, Any]) -> str:
    records, rows = manifest["counts"]["records"], manifest["counts"]["rows"]
    seconds = manifest["timings"]["worker_seconds"]
    figures = {
        "records": records["in"],
        "rejected": records["rejected"],
        "sentences": rows["sentences"],
        "coordinations": rows["coordinations"],
        "asserted splits": rows["asserted_splits"],
        "sentences a second, each worker": round(rows["sentences"] / seconds) if seconds else 0,
    }
    return "".join(f"<div><b>{value:,}</b>{name}</div>" for name, value in figures.items())


def _bars(counts: Mapping[str, int], meanings: Mapping[str, str] | None = None) -> str:
    if not counts:
        return "<p>None.</p>"
    total = sum(counts.values())
    rows = (
        f'<tr title="{escape((meanings or {}).get(name, ""))}"><th>{escape(name)}</th>'
        f'<td class="number">{count:,}</td><td class="number">{count / total:.0%}</td>'
        f'<td class="bar"><span style="width:{count / total:.1%}"></span></td></tr>'
        for name, count in sorted(counts.items(), key=lambda item: -item[1])
    )
    return f"<table>{''.join(rows)}</table>"


def _histogram(counts: Mapping[str, int], threshold: float) -> str:
    tallest, width = max(counts.values(), default=1), 300 / CONFIDENCE_BINS
    shapes = [
        f'<rect x="{10 + 300 * float(low):.1f}" y="{110 - 100 * count / tallest:.1f}" '
        f'width="{width - 1}" height="{100 * count / tallest:.1f}" '
        f'class="{"low" if float(low) < threshold else "high"}"><title>{count:,}</title></rect>'
        for low, count in counts.items()
    ]
    shapes += [f'<text x="{10 + 60 * step}" y="124">{step / 5:g}</text>' for step in range(6)]
    return f'<svg viewBox="0 0 320 130" role="img" aria-label="Confidence">{"".join(shapes)}</svg>'


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
    return (
        f'<table class="ruled"><tr>{head}</tr>{"".join(f"<tr>{row}</tr>" for row in body)}</table>'
    )


def _rejects(run: FinishedRun) -> str:
    counts = run.manifest["counts"]["rejected_reason"]
    if not counts:
        return "<p>None.</p>"
    rows = (record.values() for record in first_rejects(run.layout, SHOWN_REJECTS))
    return _bars(counts) + _table(("Source", "Position", "Reason", "Detail"), rows)


def _training(training: Mapping[str, Any]) -> str:
    history = training["history"]
    scores = _table(
        ("Treebank", "Coordinations", "Inner F1", "Exact F1", "POS tags right"),
        (
            (name, s["coordinations"], s["inner"]["f1"], s["exact"]["f1"], s["tag_accuracy"])
            for name, s in training["scores"].items()
        ),
    )
    sections = [f"<section><h2>Test scores</h2>{scores}</section>"]
    if history:
        dev = {name: [epoch["dev"][name] for epoch in history] for name in history[0]["dev"]}
        loss = {"loss": [epoch["loss"] for epoch in history]}
        sections.append(f"<section><h2>Exact F1 on dev, by epoch</h2>{_curves(dev)}</section>")
        sections.append(f"<section><h2>Training loss, by epoch</h2>{_curves(loss)}</section>")
    return f'<div class="grid">{"".join(sections)}</div>'


def _curves(series: Mapping[str, list[float]]) -> str:
    values = [value for curve in series.values() for value in curve]
    low, high, epochs = min(values), max(values), len(values) // len(series)
    xs = [40 + 210 * epoch / max(epochs - 1, 1) for epoch in range(epochs)]
    shapes = [f'<text x="18" y="{y}">{value:.3g}</text>' for y, value in ((14, high), (112, low))]
    shapes += [f'<text x="{x:.0f}" y="126">{epoch}</text>' for epoch, x in enumerate(xs, 1)]
    for at, (name, curve) in enumerate(series.items()):
        colour = _LINE_COLOURS[at % len(_LINE_COLOURS)]
        ys = (110 - 100 * (value - low) / (high - low or 1) for value in curve)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        shapes.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        shapes.append(
            f'<text x="286" y="{20 + 14 * at}" style="fill:{colour}">{escape(name)}</text>'
        )
    return f'<svg viewBox="0 0 320 130" role="img">{"".join(shapes)}</svg>'
