"""Results as Matplotlib figures."""

import math
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ponor_bench.results import Point, Results
from ponor_bench.tables import curves, number, share_of_limit

_COLOURS = {"avx512": "#0072b2", "avx2": "#8fc1e3", "baseline": "#b0b0b0"}
_TIMES = FuncFormatter(lambda value, _: f"{value:g}×")


def _bars(labels: list[str], inches_a_bar: float) -> tuple[Figure, Axes]:
    figure = Figure((8, 1.1 + inches_a_bar * len(labels)), layout="constrained")
    ax = figure.add_subplot(ylim=(len(labels) - 0.4, -0.6))
    ax.set_yticks(range(len(labels)), labels, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return figure, ax


def ratios(results: Results) -> Figure:
    """Each case's speed as a multiple of its baseline's, with its target."""
    names = list(dict.fromkeys(row.name for row in results.rows))
    isas = [isa for isa in _COLOURS if any(row.isa == isa for row in results.rows)]
    figure, ax = _bars(names, 0.14 + 0.1 * len(isas))
    height = 0.8 / max(len(isas), 1)
    for slot, isa in enumerate(isas):
        rows = [row for row in results.rows if row.isa == isa]
        ys = [names.index(row.name) - 0.4 + height * (slot + 0.5) for row in rows]
        medians = [row.ratio.median for row in rows]
        ax.barh(ys, [ratio - 1 for ratio in medians], height, 1, color=_COLOURS[isa], label=isa)
        targets = [math.nan if row.target is None else row.target for row in rows]
        ax.plot(targets, ys, "k|", markersize=7, label=None if slot else "target")
        for y, row in zip(ys, rows, strict=True):
            x = max(row.ratio.median, row.target or 0, 1) * 1.05
            ax.text(x, y, f"{number(row.ratio.median)}×", fontsize=7, va="center")
    ax.axvline(1, color="black", linewidth=0.8)
    ax.set(xscale="log", xlabel="speed, as a multiple of the baseline's")
    ax.xaxis.set(major_formatter=_TIMES, minor_formatter=NullFormatter())
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    return figure


def _panels(
    results: Results, scan: str, label: str, draw: Callable[[Axes, list[Point]], None]
) -> Figure:
    lines = curves(results, scan)
    across = min(len(lines), 5)
    down = math.ceil(len(lines) / across)
    figure = Figure((2.2 * across + 0.4, 1.9 * down + 0.2), layout="constrained")
    figure.supylabel(label, fontsize=10)
    for index, (kernel, points) in enumerate(lines.items(), 1):
        ax = figure.add_subplot(down, across, index)
        ax.set_title(kernel, fontsize=10, parse_math=False)
        ax.tick_params(labelsize=8)
        ax.set_xlabel(points[0].unit if scan == "size" else scan, fontsize=8, parse_math=False)
        draw(ax, points)
    return figure


def time_by_size(results: Results) -> Figure:
    """Time an item: a flat curve is linear growth."""

    def draw(ax: Axes, points: list[Point]) -> None:
        times = [1e9 * point.seconds.median / point.items for point in points]
        ax.semilogx([point.items for point in points], times, "o-")
        ax.set_ylim(0, 1.15 * max(times))

    return _panels(results, "size", "nanoseconds an item", draw)


def memory_by_size(results: Results) -> Figure:
    """Peak working memory."""

    def draw(ax: Axes, points: list[Point]) -> None:
        ax.loglog([p.items for p in points], [max(p.peak_bytes, 1e3) / 1e6 for p in points], "o-")
        ax.set_ylim(5e-4, 1e3)

    return _panels(results, "size", "working memory, MB", draw)


def speed_up_by_threads(results: Results) -> Figure:
    """Speed-up over one thread, with the ideal dotted."""

    def draw(ax: Axes, points: list[Point]) -> None:
        counts = [point.threads for point in points]
        ax.plot(counts, counts, ":", color="grey")
        ax.plot(counts, [points[0].seconds.median / p.seconds.median for p in points], "o-")
        ax.set_xticks(counts)

    return _panels(results, "threads", "speed-up", draw)


def limits(results: Results) -> Figure:
    """How near each kernel comes, at its largest size, to the machine's tighter limit."""
    shares = {name: share_of_limit(line[-1]) for name, line in curves(results, "size").items()}
    figure, ax = _bars([f"{kernel} ({limit})" for kernel, (_, limit) in shares.items()], 0.24)
    bars = ax.barh(range(len(shares)), [100 * share for share, _ in shares.values()])
    ax.bar_label(bars, [f"{number(100 * share)}%" for share, _ in shares.values()], padding=3)
    ax.set(xlabel="speed, as a percentage of what the named limit allows", xlim=(0, 110))
    return figure


def all_charts(results: Results) -> dict[str, Figure]:
    """Every chart that has data, by title."""
    sized = bool(curves(results, "size"))
    charts = [
        ("Speed against the baselines", ratios, results.rows),
        ("Time by size", time_by_size, sized),
        ("Memory by size", memory_by_size, sized),
        ("Threads", speed_up_by_threads, curves(results, "threads")),
        ("Distance from the machine's limits", limits, sized),
    ]
    return {title: chart(results) for title, chart, has_data in charts if has_data}
