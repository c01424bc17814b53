"""Talks to the arena in raw lines, with no socket."""

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.ports.bot_port import BotPort
from defilade.arena.ports.timing import Timing
from defilade.bridge.gamebots.codec import decode_command, decode_message, encode_message

AT_ONCE = Timing(delay_ticks=0)


class Table:
    """Commands are obeyed at once unless `timing` says otherwise, so a rule is tested alone."""

    def __init__(self, world, timing=AT_ONCE, **settings):
        self.timing = timing
        self.game = Game(world, **settings)
        self.ports = []

    def connect(self, kind=BotPort):
        self.ports.append(
            BotPort(self.game, timing=self.timing) if kind is BotPort else kind(self.game)
        )
        return Line(self.ports[-1])

    def join(self, place, extra=""):
        line = self.connect()
        line.say(f"INIT {{Location {self.text(place)}}} {extra}")
        return line

    def text(self, place):
        return ",".join(map(str, self.game.world.position_of(place)))

    def wait(self, seconds):
        for _ in range(round(seconds / TICK_SECONDS)):
            self.game.tick()
            for port in self.ports:
                port.after_tick()


class Line:
    def __init__(self, port):
        self.port = port

    def say(self, line):
        if command := decode_command(line):
            self.port.receive(command)

    def lines(self):
        lines = [encode_message(message) for message in self.port.outbox]
        self.port.outbox.clear()
        return lines

    def kinds(self):
        return [line.partition(" ")[0] for line in self.lines()]

    def all(self, kind):
        return [decode_message(line) for line in self.lines() if line.partition(" ")[0] == kind]

    @property
    def life(self):
        return self.port._pawn.life

    def arm(self, weapon):
        self.say(f"ADDINV {{Type XWeapons.{weapon}Pickup}}")
        self.say(f"CHANGEWEAPON {{Id {self.all('AIN')[-1].id}}}")

    def position(self):
        return self.all("UPD")[-1].loc
