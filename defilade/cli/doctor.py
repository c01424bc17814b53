"""`defilade doctor`"""

from pathlib import Path
from typing import Annotated

import typer

from defilade.cli.options import ControlPortOption, PasswordOption, ServerOption


def doctor(
    server: ServerOption = "127.0.0.1:3000",
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    transcript: Annotated[Path, typer.Option(help="For a bug report.")] = Path(
        "defilade-doctor.log"
    ),
) -> None:
    """Check a GameBots server, and say what to mend. Exits with 1 if a check fails."""
    from defilade.bridge.network.connection import BOT_PORT, Address, recording
    from defilade.offline_analysis.inspection.server_check import ServerCheck

    address, is_well = Address.parse(server, BOT_PORT), True
    with recording(transcript) as write:
        check = ServerCheck(address, address.control(control_port), password, write)
        for name, passed, finding in check.run():
            line = f"{'ok  ' if passed else 'FAIL'}  {name:<12}  {finding}"
            print(line)
            write(f"# {line}")
            is_well &= passed
    print(f"The transcript is in {transcript}. It leaves the password out.")
    raise typer.Exit(0 if is_well else 1)
