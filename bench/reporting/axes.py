"""Chooses the range and the ticks of an axis."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

MAX_TICKS = 8


@dataclass(frozen=True)
class Axis:
    ticks: list[float]  # the first and the last are the ends
    is_logarithmic: bool

    def fraction(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        if low == high:
            return 0.5
        if self.is_logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)


def round_numbers(low: float, high: float) -> list[float]:
    """The fewest of 1, 2, 5, 10, 20... that enclose a range."""
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    numbers = [digit * 10.0**power for power in powers for digit in (1, 2, 5)]
    first = max(number for number in numbers if number <= low)
    last = min(number for number in numbers if number >= high and number > first)
    return [number for number in numbers if first <= number <= last]


def logarithmic_axis(values: Collection[float]) -> Axis:
    low, high = min(values), max(values)
    ticks = round_numbers(low, high)
    if len(ticks) > MAX_TICKS:
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        stride = math.ceil((last - first) / (MAX_TICKS - 1))
        ticks = [10.0**power for power in range(first, last + stride, stride)]
    return Axis(ticks, is_logarithmic=True)


def axis_from_zero(largest: float) -> Axis:
    largest = largest or 1.0
    step = round_numbers(largest / 5, largest / 5)[-1]
    return Axis([step * n for n in range(math.ceil(largest / step) + 1)], is_logarithmic=False)


def axis_through(sizes: Collection[int]) -> Axis:
    """A tick at each size that was measured."""
    return Axis(sorted(map(float, sizes)), is_logarithmic=min(sizes) > 0)
