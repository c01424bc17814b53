"""Tables of named numbers. Compiled code reads and writes a row's fields as attributes."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]
Record = Any


class Layout:
    """Each field is a `float` or an `int`."""

    def __init__(self, **fields: type) -> None:
        codes = {name: "d" if kind is float else "q" for name, kind in fields.items()}
        self._dtype = np.dtype(list(codes.items()), align=True)
        packer = struct.Struct("".join(codes.values()))
        self.size = packer.size
        self.unpack_from = packer.unpack_from
        self.pack_into = packer.pack_into
        """Writes a row, given the table and a byte offset, several times faster than numpy."""

    def table(self, rows: int = 1) -> Records:
        return np.zeros(rows, self._dtype)
