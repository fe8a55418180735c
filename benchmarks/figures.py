"""What the comparison with the peers measures, as a table and as a chart."""

from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.systems import PEERS

_PANELS = {"craft": "Biomedical articles (CRAFT)", "mctb": "General text (MCTB)"}
_OURS, _THEIRS = "#0b6e99", "#6b6b6b"


@dataclass
class Figures:
    system: str
    f1: dict[str, float] = field(default_factory=dict)  # none for a system that ran on a sample
    sample_f1: dict[str, float] = field(default_factory=dict)
    sentences: int = 0
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0  # for every sentence, on all cores
    peak_mb: int = 0
    start_seconds: float = 0.0

    @property
    def name(self) -> str:
        return PEERS.get(self.system, self.system)

    @property
    def rate(self) -> float:
        return self.sentences / self.cpu_seconds


def table(results: list[Figures]) -> str:
    sets = [*results[0].sample_f1]
    measures = ["Sentences per CPU second", "Wall time, all cores", "Peak memory", "Start-up"]
    rows = [["", *map(str.upper, sets), *measures], ["---"] * (1 + len(sets) + len(measures))]
    for figures in results:
        scores = [
            f"{figures.f1.get(name, '')} ({figures.sample_f1[name]})".strip() for name in sets
        ]
        rate = f"{figures.rate:,.{int(figures.rate < 20)}f}"
        costs = [f"{figures.wall_seconds:,.1f} s", f"{figures.peak_mb:,} MB"]
        rows.append([figures.name, *scores, rate, *costs, f"{figures.start_seconds:.1f} s"])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def draw(results: list[Figures], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    chart = Figure(figsize=(8.5, 3.3), layout="constrained")
    panels = chart.subplots(1, len(_PANELS), sharey=True)
    for panel, (name, title) in zip(panels, _PANELS.items(), strict=True):
        for figures in results:
            point = (figures.rate, figures.f1.get(name, figures.sample_f1[name]))
            colour = _THEIRS if figures.system in PEERS else _OURS
            label = figures.name if figures.f1 else f"{figures.name}\n(a sample)"
            panel.scatter(*point, color=colour, zorder=2)
            panel.annotate(
                label, point, (0, 7), textcoords="offset points", ha="center", color=colour
            )
        panel.set(title=title, xscale="log", xlabel="Sentences per CPU second")
        panel.xaxis.set_major_formatter("{x:,g}")
        panel.margins(0.3, 0.2)
        panel.grid(color="#e6e6e6")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Exact F1 of conjuncts")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "conjsplit"}):
        chart.savefig(path, metadata={"Date": None})
