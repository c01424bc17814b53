"""What one trial found."""

from msgspec import Struct


class Figure(Struct, frozen=True):
    name: str
    unit: str
    value: float | None = None
    """None if it could not be measured."""
    low: float = 0.0
    high: float = 0.0
    """The true value is taken to lie from `low` to `high`."""
    remark: str = ""
    """How it was measured, or why it was not."""

    def differs_from(self, other: "Figure") -> bool:
        is_known = self.value is not None and other.value is not None
        return is_known and (self.low > other.high or self.high < other.low)


def within(name: str, unit: str, value: float, margin: float, remark: str = "") -> Figure:
    return Figure(
        name, unit, round(value, 3), round(value - margin, 3), round(value + margin, 3), remark
    )
