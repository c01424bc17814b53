"""`defilade doctor`"""

import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from defilade import __version__
from defilade.base.errors import DefiladeError
from defilade.cli.options import (
    ControlPortOption,
    ForceOption,
    PasswordOption,
    ServerOption,
    output_writer,
)

if TYPE_CHECKING:
    from defilade.bridge.network.connection import Address
    from defilade.experiments.calibration.figure import Figure

_MEASURE_HELP = "Instead, compare an empty server's rules with the arena's. It takes a few minutes."
_OUTPUT_HELP = "For --measure. By default a new file, named by the time."


def doctor(
    context: typer.Context,
    server: ServerOption = "127.0.0.1:3000",
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    transcript: Annotated[Path, typer.Option(help="For a bug report.")] = Path(
        "defilade-doctor.log"
    ),
    measure: Annotated[bool, typer.Option("--measure", help=_MEASURE_HELP)] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.json", help=_OUTPUT_HELP)
    ] = None,
    force: ForceOption = False,
) -> None:
    """Check a GameBots server, and say what to mend. Exits with 1 if a check fails."""
    from defilade.bridge.network.connection import BOT_PORT, Address

    address = Address.parse(server, BOT_PORT)
    control = address.control(control_port)
    if measure:
        path = output or Path(time.strftime("defilade-measurements-%Y%m%d-%H%M%S.json"))
        if path.exists() and not force:  # No two runs measure the same, so even ours is kept.
            raise DefiladeError("file_exists", f"{path} exists. Give another name, or --force.")
        _measure(address, control, password, path, output_writer(path, context))
    elif output or force:
        raise DefiladeError("bad_value", "--output and --force need --measure.")
    else:
        raise typer.Exit(0 if _check(address, control, password, transcript) else 1)


def _check(address: "Address", control: "Address", password: str | None, transcript: Path) -> bool:
    from defilade.bridge.network.connection import recording
    from defilade.offline_analysis.inspection.server_check import ServerCheck

    is_well = True
    with recording(transcript) as write:
        for name, passed, finding in ServerCheck(address, control, password, write).run():
            line = f"{'ok  ' if passed else 'FAIL'}  {name:<12}  {finding}"
            print(line)
            write(f"# {line}")
            is_well &= passed
    print(f"The transcript is in {transcript}. It leaves the password out.")
    return is_well


def _measure(
    address: "Address",
    control: "Address",
    password: str | None,
    path: Path,
    write: Callable[[Callable[[Path], object]], None],
) -> None:
    from defilade.base.files import write_text
    from defilade.bridge.network.control import ControlClient
    from defilade.experiments.calibration.comparison import FORMAT_VERSION, Calibration, compare
    from defilade.experiments.calibration.lab import ServerLab

    with ControlClient(control, password) as client:
        client.check_empty()
    logging.getLogger("defilade").info("Measuring, for about 5 minutes. No setting is changed.")
    record = Calibration(FORMAT_VERSION, __version__)
    try:
        print(f"{'':<9}{'':<34}{'Server':>16}{'Arena':>16}")
        for finding in compare(ServerLab(address, password), record):
            theirs, ours = finding.server, finding.arena
            verdict = "DIFFERS" if finding.differs else "same"
            verdict = "skipped" if None in (theirs.value, ours.value) else verdict
            figures = f"{_as_text(theirs):>16}{_as_text(ours):>16}"
            print(f"{verdict:<9}{theirs.name:<34}{figures}  {theirs.remark}".rstrip())
    finally:
        if record.findings:
            text = msgspec.json.format(msgspec.json.encode(record)).decode()
            write(partial(write_text, f"{text}\n"))
            count = sum(finding.differs for finding in record.findings)
            print(f"Differences from the arena: {count}. Please send us {path}.")


def _as_text(figure: "Figure") -> str:
    if figure.value is None:
        return "-"
    number = f"{figure.value:.2f}" if figure.unit == "s" else f"{figure.value:z,.0f}"
    return f"{number}%" if figure.unit == "%" else f"{number} {figure.unit}"
