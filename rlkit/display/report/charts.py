"""Matplotlib figures as inline SVG. Legends and titles are HTML, which wraps on a phone."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlkit.display.figures import counted, with_interval
from rlkit.display.meanings import Metric
from rlkit.display.pictures.palette import COLOURS, CURVES, MUTED
from rlkit.display.report.curves import Curve
from rlkit.grading.intervals import Estimate

DASHES = ((), (4, 2))
MOST_CURVES = len(CURVES) * len(DASHES)
LEVEL_DASHES = {"random": (1, 2), "optimal": (6, 2), "goal": (6, 2, 1, 2)}


class Key(NamedTuple):
    """An entry of a legend."""

    label: str
    colour: str
    dashes: tuple[int, ...] = ()


class Chart(NamedTuple):
    title: str
    svg: Markup
    note: str = ""
    keys: Sequence[Key] = ()


class Scales(NamedTuple):
    x_label: str
    metric: Metric  # along y
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None


@contextmanager
def styled(width: float, height: float) -> Iterator[Axes]:
    """Whatever style the user has set, and with no text read as a formula."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, with its own fonts
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"font.size": 11, "text.parse_math": False, "svg.fonttype": "none"})
        matplotlib.rcParams.update({"svg.hashsalt": "rlkit", "axes.edgecolor": MUTED})
        yield Figure((width, height), layout="constrained").add_subplot()


def as_svg(axes: Axes) -> Markup:
    text = io.StringIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = text.getvalue()
    # Its rule for `*` would apply to the whole page.
    return Markup(svg[svg.index("<svg") :].replace("*{stroke-linejoin", ".chart svg *{stroke-linejoin"))


def _tick(value: float, _place: object) -> str:
    size, unit = next(
        ((size, unit) for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(value) >= size), (1, "")
    )
    return f"{round(value / size, 9) + 0.0:g}{unit}".replace("-", "−")


def _label(axes: Axes, scales: Scales) -> None:
    axes.xaxis.set_major_formatter(_tick)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1) if scales.metric.is_share else _tick)
    axes.set(xlabel=scales.x_label, ylabel=scales.metric.name)
    axes.set_xlim(left=0)
    if scales.y_range:
        axes.set_ylim(*scales.y_range)
    axes.grid(color=COLOURS["faint"], linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)


def line_chart(
    title: str,
    note: str,
    curves: Mapping[str, Curve],
    levels: Mapping[str, Estimate],
    scales: Scales,
    stars: Mapping[str, float] = {},
) -> Chart:
    """`stars` has the place along x to mark on each curve."""
    keys = []
    with styled(5.2, 3.4) as axes:
        if scales.log_x:
            axes.set_xscale("symlog", linthresh=100, linscale=0.4)
        if scales.log_y:
            axes.set_yscale("symlog", linthresh=1)
        for number, (label, curve) in enumerate(curves.items()):
            key = Key(label, CURVES[number % len(CURVES)], DASHES[number // len(CURVES)])
            style: Any = {"color": key.colour, "dashes": key.dashes, "lw": 1.8, "zorder": 3 - number / MOST_CURVES}
            if curve.x.any():
                axes.plot(curve.x, curve.mean, marker="o" if len(curve.x) == 1 else "", **style)
            else:  # a player that does not train is as good at every step
                axes.axhline(curve.mean[0], **style)
                axes.axhspan(curve.low[0], curve.high[0], color=key.colour, alpha=0.2, lw=0)
            if not np.array_equal(curve.low, curve.high):
                ends = np.clip([curve.low, curve.high], *((0, 1) if scales.metric.is_share else (-np.inf, np.inf)))
                axes.fill_between(curve.x, *ends, color=key.colour, alpha=0.25 / len(curves) ** 0.5, lw=0)
            if label in stars:
                height = np.interp(stars[label], curve.x, curve.mean)
                axes.plot(stars[label], height, "*", ms=15, mfc=key.colour, mec="white", zorder=5, clip_on=False)
            keys.append(key)
        for label, level in levels.items():
            sampled = (
                level.episodes and f": {with_interval(scales.metric, level)}, from {counted(level.episodes, 'episode')}"
            )
            keys.append(Key(label + (sampled or ""), COLOURS["ink"], LEVEL_DASHES[label]))
            if level.low is not None and level.high is not None:
                axes.axhspan(level.low, level.high, color=COLOURS["ink"], alpha=0.12, lw=0)
            axes.axhline(level.mean, color=COLOURS["ink"], dashes=LEVEL_DASHES[label], lw=1.2, zorder=4)
        if not any(curve.x.any() for curve in curves.values()):
            axes.set_xticks([])
        axes.autoscale_view()
        _label(axes, scales)
        return Chart(title, as_svg(axes), note, keys)
