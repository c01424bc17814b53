"""Asks the processor to start loading an array that compiled code is about to read."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from planner.compiled import inlined

_CACHE_LINE = 64

if TYPE_CHECKING:

    def _prefetch_address(address: int) -> None: ...

else:

    @intrinsic
    def _prefetch_address(_: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            word = ir.IntType(32)
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            to_read, keep_near, as_data = word(0), word(3), word(1)
            pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
            builder.call(function, [pointer, to_read, keep_near, as_data])

        return types.void(types.uintp), emit


@inlined
def prefetch(array: Any) -> None:
    """A request reads a dozen rows of large tables. This way their cache misses overlap."""
    for offset in range(0, min(array.size * array.itemsize, 128 * _CACHE_LINE), _CACHE_LINE):
        _prefetch_address(array.ctypes.data + offset)
