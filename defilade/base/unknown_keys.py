"""Names the key that a message or a saved request has in the wrong place, or has misspelt."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import inspect

from defilade.base.errors import DefiladeError, unknown

_REFUSAL = re.compile(r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?", re.DOTALL)


def unknown_key(error: msgspec.MsgspecError, kind: type) -> DefiladeError | None:
    """Returns the error `unknown_key`, or None if decoding `kind` failed for another reason."""
    if not (refusal := _REFUSAL.fullmatch(str(error))):
        return None
    key, path = refusal[1], refusal[2] or ""
    keys_under = dict(_keys_by_parent(inspect.type_info(kind), "", set()))
    parent = re.sub(r"\[\d+\]", "", path).rpartition(".")[2]
    where = f"in `{path}`" if path else "at the top"
    # A key in an entry of a list, such as an enemy's `health`, was not meant for another map.
    homes = [] if path.endswith("]") else [at for at, keys in keys_under.items() if key in keys]
    if homes:
        home = " or ".join(f"in `{at}`" if at else "at the top" for at in homes)
        return DefiladeError("unknown_key", f"The key {key!r} is {where}, and belongs {home}.")
    refused = unknown("key", key, keys_under.get(parent, ()))
    return DefiladeError(refused.code, refused.message.replace("'.", f"' {where}.", 1))


def _keys_by_parent(
    kind: inspect.Type, parent: str, seen: set[str]
) -> Iterator[tuple[str, list[str]]]:
    """Yields each key that holds a map, or a list of maps, with the keys that such a map takes."""
    match kind:
        case inspect.StructType() if parent not in seen:
            seen.add(parent)
            yield parent, [field.encode_name for field in kind.fields]
            for field in kind.fields:
                yield from _keys_by_parent(field.type, field.encode_name, seen)
        case inspect.UnionType():
            for choice in kind.types:
                yield from _keys_by_parent(choice, parent, seen)
        case inspect.CollectionType():
            yield from _keys_by_parent(kind.item_type, parent, seen)
