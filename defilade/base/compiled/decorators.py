"""The decorators that mark a function for compiling."""

import inspect
import logging
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SUBROUTINE: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
try:  # These two modules use numba's private names, and only make starting quicker.
    from defilade.base.compiled.cache import CachedKernel
    from defilade.base.compiled.linking import SubroutineCompiler
except (ImportError, AttributeError) as error:
    HAS_CACHE = False  # numba's own cache is not used, since it could run stale code.
    logging.getLogger("defilade").warning("With this numba, every start compiles: %s", error)
else:
    HAS_CACHE = True
    _SUBROUTINE["pipeline_class"] = SubroutineCompiler
_INLINED = {**_SUBROUTINE, "forceinline": True}


def kernel(function: Function) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    made = CachedKernel(function, options) if HAS_CACHE else numba.jit(**options)(function)
    return cast(Function, made)


def subroutine(function: Function) -> Function:
    return cast(Function, register_jitable(**_SUBROUTINE)(function))


def inlined(function: Function) -> Function:
    """Marks a subroutine for inner loops, where a call would cost more than its work."""
    return cast(Function, register_jitable(**_INLINED)(function))


def by_index(functions: Iterable[Callable[..., float]], *parameters: str) -> Callable[..., float]:
    """Returns a subroutine for `functions[index](*arguments)`, which numba cannot compile.

    Each function must take exactly these `parameters`.
    """
    listed = tuple(functions)
    for function in listed:
        if tuple(inspect.signature(function).parameters) != parameters:
            raise TypeError(f"`{function.__name__}` must take ({', '.join(parameters)}).")

    def call(index: int, *arguments: Any) -> float:
        return listed[index](*arguments)

    chain = _none_left
    for place, function in enumerate(listed):
        chain = _chained(place, function, chain)
    overload(call, jit_options=_INLINED, strict=False)(lambda index, *arguments: chain)
    return call


@inlined
def _none_left(index: int, *arguments: Any) -> float:
    return 0.0


def _chained(place: int, function: Callable[..., float], others: Function) -> Function:
    def choose(index: int, *arguments: Any) -> Any:
        return function(*arguments) if index == place else others(index, *arguments)

    # numba names machine code after its function, so each function needs a name of its own.
    choose.__qualname__ = f"choose_{function.__name__}"
    return cast(Function, inlined(choose))
