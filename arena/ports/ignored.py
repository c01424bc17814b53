"""Says once which commands the arena does not obey, since the protocol has no errors."""

import logging

_MOST_NAMED = 64
_named: set[str] = set()


def log_ignored(command: str) -> None:
    if command and command not in _named and len(_named) < _MOST_NAMED:
        _named.add(command)
        logging.getLogger("defilade").warning(
            "The arena ignores %s. See docs/arena.md for what it obeys.", command
        )
