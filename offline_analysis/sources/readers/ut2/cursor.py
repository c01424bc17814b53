"""The basic types of a package. Reading past the end raises IndexError or ValueError."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Cursor:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self.data) - self.at:
            raise ValueError("an object ends too soon")
        self.at += size
        return self.data[self.at - size : self.at]

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def compact(self) -> int:
        """Reads a signed integer of one to five bytes."""
        data, at = self.data, self.at
        first = data[at]
        value, shift, more = first & 0x3F, 6, first & 0x40
        while more and shift < 34:
            at += 1
            value |= (data[at] & 0x7F) << shift
            shift, more = shift + 7, data[at] & 0x80
        self.at = at + 1
        return -value if first & 0x80 else value

    def count(self) -> int:
        """Reads a list's length, which cannot exceed the bytes that are left."""
        if not 0 <= (count := self.compact()) <= len(self.data) - self.at:
            raise ValueError("a list is longer than its object")
        return count

    def string(self) -> str:
        length = self.compact()
        if length < 0:
            return self.take(-2 * length).decode("utf-16-le", errors="replace").rstrip("\0")
        return self.take(length).decode("latin-1").rstrip("\0")

    def rows(self, dtype: str, width: int) -> NDArray[Any]:
        """Reads a list whose elements are each `width` numbers."""
        size = self.count() * width * np.dtype(dtype).itemsize
        return np.frombuffer(self.take(size), dtype).reshape(-1, width)
