"""Converts messages and commands to and from lines, by the annotations of their classes."""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots import values
from defilade.bridge.gamebots.commands import Command, Configure
from defilade.bridge.gamebots.lines import split_command, split_message
from defilade.bridge.gamebots.messages import LOWER_CASE, SPELT_OUT, Bare, Message
from defilade.ut2004.game import Vector


class _Syntax(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]
    accept: Callable[[str], Any]


_SYNTAX: dict[Any, _Syntax] = {
    str: _Syntax(str, values.read_text, str),
    int: _Syntax("{:d}".format, values.read_int, values.accept_int),
    float: _Syntax(values.write_float, values.read_float, values.accept_float),
    bool: _Syntax(str, values.read_bool, values.accept_bool),
    Vector: _Syntax(values.write_vector, values.read_vector, values.accept_vector),
    values.Rotator: _Syntax(values.write_rotator, values.read_rotator, values.accept_rotator),
}
# The protocol has no escapes, so a character that would end a value or a line is replaced.
_UNSAFE = str.maketrans({"{": "(", "}": ")", "\r": " ", "\n": " "})
_MESSAGES = {kind.__struct_config__.tag: kind for kind in Message.__subclasses__()}
_COMMANDS = {kind.__struct_config__.tag: kind for kind in Command.__subclasses__()}


class _Field(NamedTuple):
    name: str
    key: str
    syntax: _Syntax
    quirk: str | None


def encode_message(message: Message) -> str:
    return message.kind if isinstance(message, Bare) else _encode(message, str)


def encode_command(command: Command) -> str:
    return _encode(command, lambda text: text.translate(_UNSAFE))


def decode_message(line: str, *, strict: bool = False) -> Message:
    """Returns the message that a server's line holds.

    A value that cannot be read counts as absent, or with `strict` is an error.
    """
    tag, pairs = split_message(line)
    if (kind := _MESSAGES.get(tag)) is None:
        return Bare(tag)
    found = {}
    for name, key, syntax, _ in _fields(kind):
        if text := pairs.get(key):
            try:
                if (value := syntax.read(text)) is not None:
                    found[name] = value
            except ValueError:
                if strict:
                    message = f"{tag} has the unreadable {key} {text!r:.60}."
                    raise DefiladeError("protocol_error", message) from None
    return kind(**found)


def decode_command(line: str) -> Command | None:
    """Returns the command in a client's line as the server reads it, or None if it is unknown."""
    tag, pairs = split_command(line)
    if (kind := _COMMANDS.get(tag)) is None:
        return None
    fold: Callable[[str], str] = str if kind is Configure else str.lower
    pairs = {fold(key): value for key, value in reversed(pairs.items())}
    found = {}
    for name, key, syntax, _ in _fields(kind):
        if text := pairs.get(fold(key)):
            found[name] = syntax.accept(text)
    return kind(**found)


def _encode(item: Message | Command, clean: Callable[[str], str]) -> str:
    parts = [str(item.__struct_config__.tag)]
    for name, key, syntax, quirk in _fields(type(item)):
        if (value := getattr(item, name)) is None:
            if quirk == SPELT_OUT:
                parts.append(f"{{{key} None}}")
        else:
            text = "false" if quirk == LOWER_CASE and not value else clean(syntax.write(value))
            parts.append(f"{{{key} {text}}}")
    return " ".join(parts)


@cache
def _fields(kind: type[msgspec.Struct]) -> list[_Field]:
    hints = get_type_hints(kind, include_extras=True)
    fields = []
    for field in msgspec.structs.fields(kind):
        hint, quirk = hints[field.name], None
        if get_origin(hint) is Annotated:
            hint, quirk = get_args(hint)
        if isinstance(hint, UnionType):
            (hint,) = set(get_args(hint)) - {NoneType}
        syntax = _SYNTAX[hint]
        if hint == Vector and issubclass(kind, Command):
            syntax = syntax._replace(write=values.write_short_vector)
        fields.append(_Field(field.name, field.encode_name, syntax, quirk))
    return fields
