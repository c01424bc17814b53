"""The command that starts an outside bot, and the facts that it is told."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from string import Formatter

from planner import limits
from planner.errors import DefiladeError, unknown, wrong_type

CommandSource = str | Sequence[str | os.PathLike[str]]

PLACEHOLDERS = (
    *("host", "port", "control_port", "team", "name", "seed", "skill", "count"),
    *("map", "profile", "planner"),
)
_CODE_SUFFIXES = (".class", ".jar", ".py", ".js", ".dll")
_FILE_SUFFIXES = (*_CODE_SUFFIXES, ".exe", ".bat", ".cmd", ".sh")


@dataclass(frozen=True)
class BotCommand:
    words: tuple[str, ...]
    folder: str
    """Where it is run."""
    code_digest: str
    """Of the files that it names, so that a bot that was built again is played again."""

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
            : limits.NAME_LENGTH // 4
        ]

    def filled_in(self, facts: Mapping[str, object]) -> list[str]:
        return [word.format_map(facts) for word in self.words]


def load_command(source: CommandSource, option: str) -> BotCommand:
    """The command in a line of text, or in a list of words. No shell ever reads it."""
    words = _words_of(source, option)
    limits.check_count(sum(map(len, words)), limits.COMMAND_LENGTH, f"characters in `{option}`")
    if not words or "\0" in "".join(words):
        raise DefiladeError("bad_command", f"`{option}` names no program.")
    for word in words:
        for placeholder in _placeholders_in(word):
            if placeholder not in PLACEHOLDERS:
                raise unknown("placeholder", placeholder, PLACEHOLDERS)
    if (program := shutil.which(words[0])) is None:
        message = f"A bot's command runs {words[0]!r:.200}, and there is no such program."
        raise DefiladeError("bad_command", f"{message} Put a path that has spaces in quotes.")
    return BotCommand(tuple(words), str(Path.cwd()), _digest_of_files([program, *words[1:]]))


def _words_of(source: CommandSource, option: str) -> list[str]:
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
    """A placeholder with a format, such as `{port:x}`, is given whole, and so is not known."""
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


def _digest_of_files(words: Sequence[str]) -> str:
    whole = hashlib.sha256()
    for count, path in enumerate(path for word in words for path in _files_named_by(word)):
        limits.check_count(count, limits.COMMAND_FILES, "files of code that a command names")
        try:
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:  # Such as the stubs by which Windows offers a store's programs.
            whole.update(os.fsencode(path))
    return whole.hexdigest()[:16]


def _files_named_by(word: str) -> Iterator[Path]:
    """The files in a word such as `bot.jar`, `--config=a.ini` or the class path `classes;lib/*`."""
    for part in filter(None, word.rpartition("=")[2].split(os.pathsep)):
        with suppress(OSError):  # Most words are no path, and some are too long to be one.
            path = Path(part.removesuffix("*"))
            yield from [path] if path.is_file() else _code_in(path)


def _code_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(_CODE_SUFFIXES))
