"""How this project uses numba. All compiled code also runs as plain Python.

A `kernel` is called from Python, and cached on disk. A `subroutine` is called by kernels. It may
not allocate, which spares it the reference counting that would otherwise dominate a short search.
An `inlined` subroutine is copied into its callers. A `QuickStart` kernel is interpreted until it is
compiled. `pin` lets a kernel take a named tuple of many arrays at the cost of one argument.
With NUMBA_DISABLE_JIT=1 all are ordinary functions, which a debugger can step through.

Both modes must give the same numbers. They differ where a float32 meets a Python number: numba
widens the result, and numpy does not. So write `np.float64(value)` there.
"""

from defilade.base.compiled.decorators import by_index, inlined, kernel, subroutine
from defilade.base.compiled.loops import as_int64, copy, fill
from defilade.base.compiled.pinning import pin
from defilade.base.compiled.quick_start import QuickStart

__all__ = [
    "QuickStart",
    "as_int64",
    "by_index",
    "copy",
    "fill",
    "inlined",
    "kernel",
    "pin",
    "subroutine",
]
