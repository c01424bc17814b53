"""How values are written on the wire, and how each side reads them."""

import math
import re
from typing import NamedTuple

from msgspec import field

from defilade.ut2004.game import Vector

FULL_TURN = 65536
_LEADING_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_LARGEST = 3e38  # The engine's floats have 32 bits.

CONTROL_VALUES = [
    (key.lower(), str | None, field(default=None, name=key))
    for key in ("Type", *(f"P{kind}{number}" for kind in "SIFB" for number in "123"))
]
"""The fields of a control message. The server passes each on as text, whatever its kind."""


class Rotator(NamedTuple):
    pitch: int
    yaw: int
    roll: int = 0

    @classmethod
    def toward(cls, start: Vector, end: Vector) -> "Rotator":
        x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
        pitch, yaw = math.atan2(z, math.hypot(x, y)), math.atan2(y, x)
        return cls(*(round(angle / math.tau * FULL_TURN) % FULL_TURN for angle in (pitch, yaw)))

    @property
    def direction(self) -> Vector:
        pitch, yaw = self.pitch * math.tau / FULL_TURN, self.yaw * math.tau / FULL_TURN
        return (math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), math.sin(pitch))


def write_float(value: float) -> str:
    return f"{value:.2f}"


def write_vector(value: Vector) -> str:
    return f"{value[0]:.2f},{value[1]:.2f},{value[2]:.2f}"


def write_short_vector(value: Vector) -> str:
    """Returns the vector in few characters, since a server reads only so many bytes a tick."""
    return ",".join(f"{part:.2f}".removesuffix(".00") for part in value)


def write_rotator(value: Rotator) -> str:
    return f"{value[0]:d},{value[1]:d},{value[2]:d}"


# A client reads strictly: a value that is not what the protocol promises raises ValueError.


def read_float(text: str) -> float:
    if not abs(value := float(text)) < _LARGEST:
        raise ValueError(text)
    return value


def read_int(text: str) -> int:
    return int(read_float(text))


def read_bool(text: str) -> bool:
    return bool(("false", "true").index(text.strip().lower()))


def read_vector(text: str) -> Vector:
    x, y, z = map(read_float, text.split(","))
    return x, y, z


def read_rotator(text: str) -> Rotator:
    return Rotator(*map(int, read_vector(text)))


def read_text(text: str) -> str | None:
    return None if text == "None" else text


# The server never refuses a value: junk reads as 0.


def accept_float(text: str) -> float:
    match = _LEADING_NUMBER.match(text)
    return min(max(float(match[0]), -_LARGEST), _LARGEST) if match else 0.0


def accept_int(text: str) -> int:
    return int(accept_float(text))


def accept_bool(text: str) -> bool:
    return text.lower() == "true" or accept_int(text) != 0


def accept_vector(text: str) -> Vector:
    x, y, z, *_ = map(accept_float, [*text.split(" " if " " in text else ","), "", ""])
    return x, y, z


def accept_rotator(text: str) -> Rotator:
    return Rotator(*map(int, accept_vector(text)))
