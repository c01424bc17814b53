"""Pogamut's `VisibilityMatrix-<map>-All.bin`: sight as the real engine reported it."""

import io
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import javaobj.v2
import numpy as np

from defilade.base.arrays import Bytes, Floats
from defilade.base.errors import DefiladeError
from defilade.base.files import read_bytes
from defilade.base.limits import check_count
from defilade.planner import limits

JAVA_MAGIC = b"\xac\xed\x00\x05"

logging.getLogger("javaobj").addHandler(logging.NullHandler())


@dataclass(frozen=True, eq=False)
class VisibilityMatrix:
    map_name: str
    points: Floats
    between: list[tuple[str, str | None]]
    """A waypoint's name and None, or the two ends of the link that the point is on."""
    bits: Bytes


def read_matrix(path: Path) -> VisibilityMatrix:
    data = read_bytes(path)
    try:
        # javaobj parses the stream as data. It runs no Java and builds no class that a file names.
        return _convert(javaobj.v2.load(io.BytesIO(data)))
    except DefiladeError:
        raise
    except Exception as error:  # The library raises whatever a damaged stream trips over.
        message = f"{path} is not a whole Pogamut visibility matrix. Is it cut short?"
        raise DefiladeError("bad_matrix", message) from error


def _convert(stored: Any) -> VisibilityMatrix:
    by_index = {int(index): location for index, location in stored.locations.items()}
    check_count(len(by_index), limits.SIGHT_POINTS, "points in the matrix")
    locations = [by_index[index] for index in range(len(by_index))]
    points = np.array([(place.x, place.y, place.z) for place in locations], np.float64)
    if not (np.abs(points) < limits.COORDINATE).all() or len(stored.matrix.matrix) != len(points):
        raise ValueError("its points do not fit its rows")
    words = np.zeros((len(points), (len(points) + 63) // 64), "<i8")
    for row, bit_set in zip(words, stored.matrix.matrix, strict=True):
        stored_words = bit_set.bits[: len(row)]
        row[: len(stored_words)] = stored_words
    between = [
        (str(place.navPoint1Id), None if place.navPoint2Id is None else str(place.navPoint2Id))
        for place in locations
    ]
    bits = words.view(np.uint8)[:, : (len(points) + 7) // 8]
    return VisibilityMatrix(str(stored.mapName), points.astype(np.float32), between, bits)
