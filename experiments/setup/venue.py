"""Where an experiment is played: on this machine's cores, on a cluster, or on a server."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from msgspec import Struct

from defilade.base.errors import DefiladeError
from defilade.bridge.network.connection import BOT_PORT, Address
from defilade.experiments.play.on_server import ServerPlayer
from defilade.experiments.schedule.workers import Player, dask_workers, local_workers


class Venue(Struct, frozen=True):
    workers: int | None = None
    scheduler: str | None = None
    server: str | None = None
    control_port: int | None = None
    password: str | None = None
    game_speed: float = 1.0
    yes: bool = False
    """Whether the server's saved settings may be changed without asking."""

    @property
    def address(self) -> Address | None:
        return Address.parse(self.server, BOT_PORT) if self.server else None

    def check(self) -> None:
        has_server_options = self.control_port or self.password
        for is_wrong, rule in (
            (self.workers is not None and self.workers < 1, "`workers` starts at 1"),
            (not 0.1 <= self.game_speed <= 50, "--game-speed must be a number from 0.1 to 50"),
            (not 0 <= (self.control_port or 0) < 2**16, "--control-port must be below 65536"),
            (self.workers and self.scheduler, "Give --workers or --scheduler, not both"),
            (
                self.address and (self.workers or self.scheduler),
                "A server plays one match at a time, with no workers",
            ),
            (
                has_server_options and not self.server,
                "--control-port and --password need --server",
            ),
        ):
            if is_wrong:
                raise DefiladeError("bad_value", f"{rule}.")

    def open(self, confirm: Callable[[str], None]) -> AbstractContextManager[Player]:
        """Starts the workers. `confirm` is told of each change that a server will save."""
        if address := self.address:
            control = address.control(self.control_port)
            return nullcontext(ServerPlayer(address, control, self.password, confirm))
        return dask_workers(self.scheduler) if self.scheduler else local_workers(self.workers)
