"""One running outside bot, or team of them."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from typing import Self

from defilade.experiments import limits
from defilade.experiments.play.programs import supervisor
from defilade.experiments.user_code.bot_command import BotCommand

_SHOWN_OUTPUT = 6_000
_ENDING_SECONDS = 10.0
_POGAMUT_PROPERTIES = {
    "pogamut.ut2004.bot.host": "host",
    "pogamut.ut2004.bot.port": "port",
    "pogamut.ut2004.server.host": "host",
    "pogamut.ut2004.server.port": "control_port",
}
"""Pogamut reads these as variables or as Java properties, so its bots need no placeholder."""
_PLANNER_MILLISECONDS = "10000"  # The game waits for a bot, so the bot may wait for its route.


class ProgramError(Exception):
    def __init__(self, fault: str, output: str, side: int | None) -> None:
        super().__init__(fault)
        self.output, self.side = output, side


class Program:
    def __init__(
        self, command: BotCommand, facts: Mapping[str, object], *, in_lock_step: bool
    ) -> None:
        """`facts` has a value for each placeholder."""
        self.name = str(facts["name"])
        self.side: int | None = None
        """The side that loses if it fails, once the match has begun."""
        self._label = f"{self.name} ({command.name})"
        environment = {f"DEFILADE_{name.upper()}": str(value) for name, value in facts.items()}
        properties = {key: str(facts[name]) for key, name in _POGAMUT_PROPERTIES.items()}
        # A shell such as dash drops variables with dots in their names, and every JVM reads this.
        options = (f"-D{key}={value}" for key, value in properties.items())
        java = " ".join([os.environ.get("JAVA_TOOL_OPTIONS", ""), *options]).strip()
        environment |= properties | {"JAVA_TOOL_OPTIONS": java}
        if in_lock_step:
            environment |= {"DEFILADE_LOCK_STEP": "1", "DEFILADE_TIMEOUT": _PLANNER_MILLISECONDS}
        self._process = subprocess.Popen(
            [sys.executable, "-I", supervisor.__file__, *command.filled_in(facts)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=command.folder,
            env=os.environ | environment | {"PYTHONUNBUFFERED": "1"},
            # Ctrl-C must not reach the supervisor, which would then leave its command running.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._output = bytearray()
        self._reader = threading.Thread(target=self._keep_output, daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    @property
    def output(self) -> str:
        return self._output.decode(errors="replace")

    def end_with(self, fault: str, dying_seconds: float = 0.0) -> ProgramError:
        """Waits `dying_seconds` for more output, ends the program, and returns an error."""
        self._reader.join(dying_seconds)
        self.__exit__()
        output = self.output[-_SHOWN_OUTPUT:].strip() or "[It wrote nothing.]"
        return ProgramError(f"{self._label} {fault}", output, self.side)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait(_ENDING_SECONDS)
        self._reader.join(1.0)

    def _keep_output(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            while data := os.read(stream.fileno(), 1 << 16):
                self._output += data
                del self._output[: -limits.PROGRAM_OUTPUT_BYTES]
