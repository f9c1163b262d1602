"""The report's plots, as inline SVG that takes its colours from the page."""

import math
from collections import Counter
from collections.abc import Sequence
from html import escape

from matchlog.core.text import printable
from matchlog.simulation.estimates import Estimate

_WIDTH, _MARGIN, _LINE, _AXIS_HEIGHT, _BARS_HEIGHT = 460, 24, 22, 24, 110
_CHAR_WIDTH, _LABEL_CHARS = 6.4, 40
_MOST_TICKS, _MOST_BARS = 5, 30


class _Axis:
    """Maps values onto the plot's width, between round numbers."""

    def __init__(self, low: float, high: float, left: float) -> None:
        if low == high:
            low, high = low - 1, high + 1
        step = _round_step((high - low) / _MOST_TICKS)
        self._ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self._left = left

    def x(self, value: float) -> float:
        share = (value - self._ticks[0]) / (self._ticks[-1] - self._ticks[0])
        return round(self._left + share * (_WIDTH - _MARGIN - self._left), 1)

    def grid(self, height: float, is_rate: bool = False, mark_zero: bool = False) -> str:
        return "".join(
            f'<path class="{"zero" if mark_zero and tick == 0 else "grid"}" '
            f'd="M{self.x(tick)} 0V{height}"/>'
            f'<text x="{self.x(tick)}" y="{height + 16}" text-anchor="middle">'
            f"{f'{100 * tick:g}%' if is_rate else f'{tick:,g}'}</text>"
            for tick in self._ticks
        )


def interval_plot(
    title: str, points: Sequence[tuple[str, Estimate]], is_rate: bool, is_change: bool
) -> str:
    """A dot and its interval for each label. A change that may be zero is hollow."""
    labels = [_shortened(label) for label, _ in points]
    ends = [end for _, estimate in points for end in _ends(estimate)] + [0] * is_change
    left = _CHAR_WIDTH * max(map(len, labels)) + _MARGIN
    axis, height = _Axis(min(ends), max(ends), left), _LINE * len(points)
    shapes = [axis.grid(height, is_rate, mark_zero=is_change)]
    for index, (label, (_, estimate)) in enumerate(zip(labels, points, strict=True)):
        y, (low, high) = _LINE * index + _LINE // 2, _ends(estimate)
        kind = "unsure" if is_change and not estimate.excludes_zero else "sure"
        shapes.append(
            f'<text x="{left - 14:.0f}" y="{y + 4}" text-anchor="end">{escape(label)}</text>'
            f'<path class="interval" d="M{axis.x(low)} {y}H{axis.x(high)}"/>'
            f'<circle class="{kind}" cx="{axis.x(estimate.mean)}" cy="{y}" r="4"/>'
        )
    return _figure(title, shapes, height)


def histogram(title: str, values: Sequence[float]) -> str:
    """Of whole numbers. Each bar is centred on the numbers that it holds."""
    width = math.ceil(_round_step(max(1, (max(values) - min(values)) / _MOST_BARS)))
    bars = Counter(value // width * width - 0.5 for value in values)
    axis = _Axis(min(bars) - 2, max(bars) + width + 2, _MARGIN)
    shapes = [axis.grid(_BARS_HEIGHT)]
    for start, count in sorted(bars.items()):
        height = max(1, _BARS_HEIGHT * count / max(bars.values()))
        left, right = axis.x(start), axis.x(start + width)
        shapes.append(
            f'<rect x="{left}" y="{_BARS_HEIGHT - height:.1f}" width="{right - left - 1:.1f}" '
            f'height="{height:.1f}"><title>{count} of {len(values)}</title></rect>'
        )
    return _figure(title, shapes, _BARS_HEIGHT)


def _figure(title: str, shapes: Sequence[str], height: int) -> str:
    caption = escape(printable(title))
    return (
        f"<figure><figcaption>{caption}</figcaption>"
        f'<svg role="img" aria-label="{caption}" viewBox="0 0 {_WIDTH} {height + _AXIS_HEIGHT}">'
        f"{''.join(shapes)}</svg></figure>"
    )


def _ends(estimate: Estimate) -> tuple[float, float]:
    if estimate.low is None or estimate.high is None:
        return estimate.mean, estimate.mean
    return estimate.low, estimate.high


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def _shortened(label: str) -> str:
    label, half = printable(label), _LABEL_CHARS // 2
    return label if len(label) <= _LABEL_CHARS else f"{label[: half - 1]}…{label[-half:]}"
