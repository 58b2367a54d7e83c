"""The geometry of small charts. Widths are percentages, so that a chart stretches and its text does not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

HEIGHT, HEADROOM = 130, 18
MOST_LABELS = 5


@dataclass(frozen=True)
class Bar:
    label: str
    value: int
    width: float


@dataclass(frozen=True)
class Block:
    series: int
    y: float
    height: float


@dataclass(frozen=True)
class Column:
    label: str
    figure: str
    x: float
    middle: float
    top: float
    blocks: list[Block]
    labelled: bool
    peak: bool


@dataclass(frozen=True)
class Columns:
    columns: list[Column]
    width: float
    limit_y: float | None
    baseline: int = HEIGHT

    @property
    def is_empty(self) -> bool:
        return not any(column.blocks for column in self.columns)


def funnel(stages: dict[str, int]) -> list[Bar]:
    """On a square-root scale: beside thousands of items, ten stories would not show."""
    most = max(stages.values()) or 1
    return [Bar(label, value, round(100 * sqrt(value / most), 1)) for label, value in stages.items()]


def columns(
    stacks: Mapping[str, Sequence[float]], spell: Callable[[float], str], limit: float | None = None
) -> Columns:
    """One column for each label, with its series stacked from the baseline up."""
    totals = [sum(values) for values in stacks.values()]
    scale = (HEIGHT - HEADROOM) / (max(*totals, limit or 0) or 1)
    slot, label_every = 100 / len(stacks), -(-len(stacks) // MOST_LABELS)
    drawn = []
    for index, (label, values) in enumerate(stacks.items()):
        y, blocks = float(HEIGHT), []
        for series, value in enumerate(values, 1):
            if value:
                y -= value * scale
                blocks.append(Block(series, round(y, 2), round(value * scale, 2)))
        drawn.append(
            Column(
                label=label,
                figure=spell(totals[index]),
                x=round(slot * (index + 0.15), 2),
                middle=round(slot * (index + 0.5), 2),
                top=round(y, 2),
                blocks=blocks,
                labelled=(len(stacks) - 1 - index) % label_every == 0,
                peak=bool(blocks) and index == totals.index(max(totals)),
            )
        )
    return Columns(drawn, round(slot * 0.7, 2), round(HEIGHT - limit * scale, 2) if limit else None)
