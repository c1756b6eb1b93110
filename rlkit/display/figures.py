"""Numbers as people read them. Rounding never turns "almost always" into "always", nor a slim loss into a draw."""

import math

from rlkit.display.meanings import Metric
from rlkit.grading.intervals import Estimate

HAIR = 1e-12
MOST_DECIMALS = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float, decimals: int) -> float:
    """It rounds to 0 or 100 only if it is that."""
    last = 10.0**-decimals
    return min(max(100 * share, last), 100 - last) if HAIR < share < 1 - HAIR else 100 * share


def percentage(share: float) -> str:
    shown = percent(share, 1)
    sign = "" if f"{shown:.1f}" == f"{100 * share:.1f}" else "<" if share < 0.5 else ">"
    return f"{sign}{shown + 0.0:.1f}".removesuffix(".0") + "%"


def amount(value: float, decimals: int = 3) -> str:
    """A move's value. Large ones give up decimals and tiny ones get more, so that all are about as wide."""
    if not abs(value) < 1e6:
        return f"{value:.1g}"
    if value and not round(value, decimals):
        most = MOST_DECIMALS if decimals > 2 else decimals + (value > 0)
        return f"{value:.{most}f}".rstrip("0") if round(value, most) else ">0" if value > 0 else "<0"
    decimals = max(0, decimals + 1 - len(str(int(abs(value)))))
    return f"{value + 0.0:.{decimals}f}"


def figure(metric: Metric, value: float) -> str:
    if metric.is_share:
        return percentage(value)
    if abs(value) >= 100 or abs(value - round(value)) < 1e-9:
        return f"{round(value):,}"
    text = amount(value) if abs(value) < 1 else f"{value:.3g}"
    return {"1.000": "0.999", "-1.000": "-0.999"}.get(text, text)


def _rounded(metric: Metric, number: float, value: Estimate, is_end: bool = False) -> str:
    """To the first digit of the interval's reach, or to the second if the first is a 1 or a 2."""
    if value.low is None or value.high is None or not 0 < value.high - value.low < math.inf:
        return figure(metric, number)
    decimals = min(-math.floor(math.log10((100 if metric.is_share else 1) * (value.high - value.low) / 2 / 3)), 9)
    if not metric.is_share:
        return f"{round(number, decimals) + 0.0:,.{max(decimals, 0)}f}"
    decimals = max(decimals, 0)
    number = 100 * min(max(number, 0), 1) if is_end and 0 <= value.mean <= 1 else percent(number, decimals)
    return f"{round(number, decimals) + 0.0:,.{0 if number in (0, 100) else decimals}f}%"


def as_certain(metric: Metric, value: Estimate, number: float | None = None) -> str:
    """The mean, or another `number` of the same sample, with only the digits that its interval bears out."""
    return _rounded(metric, value.mean if number is None else number, value)


def briefly(metric: Metric, value: Estimate) -> str:
    """For a sentence or a bar, where no interval stands beside it."""
    return min(as_certain(metric, value), figure(metric, value.mean), key=len)


def with_interval(metric: Metric, value: Estimate) -> str:
    if value.low is None or value.high is None or figure(metric, value.low) == figure(metric, value.high):
        return figure(metric, value.mean)
    low, high = (_rounded(metric, end, value, is_end=True) for end in (value.low, value.high))
    return f"{as_certain(metric, value)} ({low} to {high})"


def bar_spans(values: list[float], reach: float = 0) -> tuple[float, list[float]]:
    """For bars from 0 with room up to `reach` or more: where 0 lies, and each signed length, as shares of the width."""
    finite = [value if math.isfinite(value) else 0.0 for value in values]
    low, high = min(0, *finite), max(reach, *finite)
    span = high - low or 1.0
    return -low / span, [value / span for value in finite]
