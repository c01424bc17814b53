"""The command that starts an outside bot, and the facts that it is told."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import NAME_LENGTH, check_count
from defilade.experiments import limits

BOT_AT_PROFILE = re.compile(
    r"(?P<bot>reference|stock|.+\.py(?::\w+)?)(?:@(?P<profile>.+))?", re.IGNORECASE
)


class CommandInFile(NamedTuple):
    """A command that an experiment's file holds. It runs in that file's folder."""

    words: str | Sequence[str]
    folder: Path


CommandSource = str | Sequence[str | os.PathLike[str]] | CommandInFile

PLACEHOLDERS = (
    *("host", "port", "control_port", "team", "name", "seed", "skill", "count"),
    *("map", "profile", "planner"),
)
_FILE_SUFFIXES = (".class", ".jar", ".py", ".js", ".dll", ".exe", ".bat", ".cmd", ".sh")


@dataclass(frozen=True)
class BotCommand:
    words: tuple[str, ...]
    folder: str
    """The folder in which it is run."""
    program: str
    """The path at which its first word was found."""

    @property
    def starts_a_team(self) -> bool:
        return any("count" in _placeholders_in(word) for word in self.words)

    @property
    def name(self) -> str:
        """The class or file that it runs, with the switches after that: `HunterBot --plain`."""
        fixed = [word for word in self.words if not _placeholders_in(word)]
        last = max((i for i, word in enumerate(fixed) if _names_code(word)), default=0)
        stem = Path(fixed[last]).name
        stem = Path(stem).stem if stem.endswith(_FILE_SUFFIXES) else stem.rpartition(".")[2]
        return " ".join([stem, *(word for word in fixed[last + 1 :] if word[:1] == "-")])[
            : NAME_LENGTH // 4
        ]

    def filled_in(self, facts: Mapping[str, object]) -> list[str]:
        return [self.program, *(word.format_map(facts) for word in self.words[1:])]


def load_command(source: CommandSource, option: str) -> BotCommand:
    """Returns the command in a line of text, or in a list of words. No shell ever reads it."""
    source, folder = source if isinstance(source, CommandInFile) else (source, Path())
    words, folder = _words_of(source, option), folder.absolute()
    check_count(sum(map(len, words)), limits.COMMAND_LENGTH, f"characters in `{option}`")
    if not words or "\0" in "".join(words):
        raise DefiladeError("bad_command", f"`{option}` names no program.")
    for word in words:
        for placeholder in _placeholders_in(word):
            if placeholder not in PLACEHOLDERS:
                raise unknown("placeholder", placeholder, PLACEHOLDERS)
    beside = shutil.which(str(folder / words[0]))
    # As in a shell, a bare name is sought in the folder only on Windows.
    is_path = Path(words[0]).name != words[0]
    program = beside if is_path or (beside and os.name == "nt") else shutil.which(words[0])
    if program is None:
        message = f"A bot's command runs {words[0]!r:.200}, and there is no such program."
        raise DefiladeError("bad_command", f"{message} Put a path that has spaces in quotes.")
    return BotCommand(tuple(words), str(folder), str(Path(program).absolute()))


def _words_of(source: str | Sequence[str | os.PathLike[str]], option: str) -> list[str]:
    if not isinstance(source, str):
        if isinstance(source, Sequence) and all(isinstance(w, str | os.PathLike) for w in source):
            return [os.fspath(word) for word in source]
        raise wrong_type(f"`{option}`", "text or a list of words", source)
    lexer = shlex.shlex(source, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = ""  # A backslash is part of a Windows path.
    try:
        return list(lexer)
    except ValueError as error:
        raise DefiladeError("bad_command", f"`{option}` has a quote that is not closed.") from error


def _placeholders_in(word: str) -> list[str]:
    """Returns the word's placeholders. `{port:x}` keeps its format, and so is refused later."""
    try:
        parts = list(Formatter().parse(word))
    except ValueError as error:
        message = f"{word!r:.200} has a lone brace. Write it twice."
        raise DefiladeError("bad_command", message) from error
    return [
        name + (f"!{conversion}" if conversion else "") + (f":{form}" if form else "")
        for _, name, form, conversion in parts
        if name is not None
    ]


def _names_code(word: str) -> bool:
    return bool(re.fullmatch(r"[^-].*\.[A-Za-z]\w*|[A-Z]\w+", word))
