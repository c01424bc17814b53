"""Names a user's code, so that a resumed run can find its matches.

A name says nothing of what the code does, which may depend on any file or module.
"""

from functools import partial

from defilade.experiments.user_code.from_files import NameInFile, WeightFunction


def name_of(code: object) -> str:
    match code:
        case NameInFile():
            return f"{code.file.path}:{code.name}"
        case WeightFunction():
            return name_of(code.profile)
        case partial():
            return f"{name_of(code.func)}{code.args!a}{code.keywords!a}"
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{named.__module__}.{getattr(named, '__qualname__', '')}"
