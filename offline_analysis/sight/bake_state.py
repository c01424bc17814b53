"""The answers that a server has given so far, kept on disk so that a bake can resume."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from defilade.base.arrays import Bytes, Floats
from defilade.base.files import cache_folder, replacing, write_or_keep_beside


class BakeState:
    """Holds a server's answers for pairs `(a, b)` with `b < a`. Pairs of waypoints come first."""

    def __init__(self, level: str, points: Floats) -> None:
        digest = hashlib.sha256(level.encode() + points.tobytes()).hexdigest()[:16]
        self.path = cache_folder() / "bakes" / f"{digest}.npz"
        self._known, self._seen = np.zeros((2, len(points), (len(points) + 7) // 8), np.uint8)
        # A missing or damaged file only means starting afresh.
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            with np.load(io.BytesIO(self.path.read_bytes())) as stored:
                known, seen = stored["known"], stored["seen"]
            if known.shape == seen.shape == self._known.shape:
                self._known, self._seen = known, seen

    def pairs(self, count: int, *, known: bool) -> Iterator[tuple[int, int]]:
        for a in range(count):
            row = np.unpackbits(self._known[a], count=a, bitorder="little")
            yield from ((a, b) for b in np.flatnonzero(row == known).tolist())

    def known_count(self, count: int) -> int:
        return sum(int(np.unpackbits(row).sum()) for row in self._known[:count])

    def sees(self, a: int, b: int) -> bool:
        return bool(self._seen[a, b >> 3] >> (b & 7) & 1)

    def record(self, a: int, b: int, sees: bool) -> None:
        if sees:
            self._seen[a, b >> 3] |= 1 << (b & 7)
            self._seen[b, a >> 3] |= 1 << (a & 7)
        self._known[a, b >> 3] |= 1 << (b & 7)  # Set last, in case Ctrl-C comes in between.

    def bits(self, count: int) -> Bytes:
        rows = []
        for point, stored in enumerate(self._seen[:count]):
            row = np.unpackbits(stored, count=count, bitorder="little")
            row[point] = 1
            rows.append(np.packbits(row, bitorder="little"))
        return np.array(rows)

    def save(self) -> None:
        """Saves the answers. If another program has the file locked, this save is skipped."""
        write_or_keep_beside(self._write, self.path)

    def _write(self, path: Path) -> None:
        with replacing(path) as file:
            np.savez_compressed(file, known=self._known, seen=self._seen)

    def delete_file(self) -> None:
        with suppress(OSError):
            self.path.unlink()
