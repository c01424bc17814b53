"""Pickles a user's code itself, and not its name, so that a worker runs what is in memory here."""

import io
import marshal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from defilade.base.errors import DefiladeError
from defilade.plugins.local_imports import is_users

_CACHED_FUNCTION = type(lru_cache(print))


def pack(value: object) -> bytes:
    """Returns bytes that `pickle.loads` opens wherever the same libraries are installed."""
    file = io.BytesIO()
    try:
        with ExitStack() as undo:
            _Pickler(file, undo).dump(value)
    except Exception as error:  # Any object may refuse, in its own way.
        message = (
            f"Your code cannot be sent to workers: {error}. Make that object in the bot's"
            " `__init__`, or give the bot as FILE.py, or play with workers=1."
        )
        raise DefiladeError("bad_bot", message) from error
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Treats each of the user's modules as cloudpickle treats `__main__`."""

    def __init__(self, file: io.BytesIO, undo: ExitStack) -> None:
        super().__init__(file)
        self._undo = undo

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and is_users(value):
            # The copy shares its names with the copies of its functions, as the original does.
            names = self.globals_ref.setdefault(id(vars(value)), {})
            members = {name: v for name, v in vars(value).items() if not name.startswith("__")}
            return _ModuleCopy, (names,), members | {"__name__": value.__name__}
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which tracebacks need.
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, type | FunctionType | _CACHED_FUNCTION):
            module = sys.modules.get(value.__module__)
            if module and is_users(module):
                self._send_by_value(module)
                if isinstance(value, _CACHED_FUNCTION):
                    return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)

    def _send_by_value(self, module: ModuleType) -> None:
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._undo.callback(cloudpickle.unregister_pickle_by_value, module)


class _ModuleCopy:
    def __init__(self, names: dict[str, Any]) -> None:
        self.__dict__ = names


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
