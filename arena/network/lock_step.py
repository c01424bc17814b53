"""Runs outside bots in lock-step: the game's clock waits for them.

A bot thinks in real time, so a game that simply ran fast would make it react late. Here a tick ends
only when each bot that was sent a batch has answered, or a short wait is over. A bot that sends
`DONE` after each batch is waited for as long as it takes.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial

from defilade.arena.game import Game
from defilade.arena.network.guest_port import GuestPort
from defilade.arena.network.peer import Sockets
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.ports.port import Port
from defilade.bridge.pilot import Pilot

HOST = "127.0.0.1"

_ANSWER_SECONDS = 0.025
_REST_SECONDS = 0.0042
"""The least real time of a tick. Pogamut skips a batch within 17 ms of its logic's last run."""
_LOOK_SECONDS = 0.1


class Entrance:
    """A bot port for a fixed set of players. Each connection plays the next free player."""

    def __init__(self, game: Game, shadows: Sequence[Pilot]) -> None:
        self.port = 0
        self.guests: list[GuestPort] = []
        self.is_overrun = False
        """Whether more bots connected than there are players."""
        self._game, self._shadows = game, shadows

    @property
    def is_full(self) -> bool:
        return sum(guest.has_joined for guest in self.guests) == len(self._shadows)

    def admit(self) -> Port | None:
        # A connection that closed before it joined was only checking that the port is open.
        self.guests = [g for g in self.guests if not g.is_closed or g.has_ever_joined]
        if len(self.guests) == len(self._shadows):
            self.is_overrun = True
            return None
        taken = [guest.shadow for guest in self.guests]
        shadow = next(shadow for shadow in self._shadows if shadow not in taken)
        self.guests.append(GuestPort(self._game, shadow))
        return self.guests[-1]


class GuestSockets(Sockets):
    """The entrances and the control port of one game, on free ports of this machine."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._entrances: list[Entrance] = []
        self.control_port = self.listen(HOST, 0, partial(ControlPort, game))

    def open_entrance(self, shadows: Sequence[Pilot]) -> Entrance:
        entrance = Entrance(self._game, shadows)
        entrance.port = self.listen(HOST, 0, entrance.admit)
        self._entrances.append(entrance)
        return entrance

    def after_tick(self) -> None:
        super().after_tick()
        self.send()

    def await_answers(self, check: Callable[[], None]) -> None:
        """Returns when the game may move on. `check` is called meanwhile, and may raise."""
        guests = [guest for entrance in self._entrances for guest in entrance.guests]
        began = time.perf_counter()
        deadline = began + _ANSWER_SECONDS
        while thinking := [g for g in guests if g.is_thinking and not g.is_closed]:
            left = deadline - time.perf_counter()
            if any(guest.ends_turns for guest in thinking):
                left = _LOOK_SECONDS
            if left <= 0:
                break
            self._serve(left)
            check()
        # Without `DONE`, the first line may be only part of the answer, so wait for the rest.
        spent = time.perf_counter() - began if all(g.ends_turns for g in guests) else 0.0
        time.sleep(max(_REST_SECONDS - spent, 0))  # Finer on Windows than a select's timeout.
        self._serve(0)
        for guest in guests:
            guest.is_thinking = False

    def serve_until(self, deadline: float) -> None:
        """Obeys commands until `time.perf_counter` reaches `deadline`, and waits for no answer."""
        self._serve(0)
        while (left := deadline - time.perf_counter()) > 0:
            self._serve(left)

    def _serve(self, seconds: float) -> None:
        if self.receive(seconds):
            self.send()
