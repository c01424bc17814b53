"""One stock bot: it hears from the game's rules, and runs its parts once a tick."""

from collections.abc import Iterator
from typing import NamedTuple

from defilade.arena.pawn import Life, Missile, Pawn
from defilade.arena.stock.actions import Action, Actions
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.decisions import Decisions
from defilade.arena.stock.evasion import Evasion
from defilade.arena.stock.gun import Gun
from defilade.arena.stock.legs import Legs
from defilade.arena.stock.server_view import ServerView
from defilade.arena.stock.skill import NEW_ENEMY_TURN_SHARE, Skill
from defilade.arena.stock.squad import Squad
from defilade.arena.stock.tactics import Activity
from defilade.ut2004.game import Vector

_PROTECTION_SECONDS = 2.0
_LEAST_RESPAWN_SECONDS = 0.45
_DONE = object()


class Parts(NamedTuple):
    """The parts of a stock bot that are made anew for each life."""

    aware: Awareness
    legs: Legs
    gun: Gun
    evasion: Evasion
    decisions: Decisions


class StockBot:
    parts: Parts

    def __init__(self, view: ServerView, pawn: Pawn, skill: Skill, squad: Squad) -> None:
        self.pawn, self.skill, self.squad, self._view = pawn, skill, squad, view
        pawn.controller, pawn.skill, pawn.accuracy = self, skill.level, 0.0
        pawn.leads_targets = skill.leads_targets
        self._action: Action = iter(())
        self._turned_onto: Life | None = None

    def on_spawn(self, life: Life) -> None:
        life.protected_until = self._view.clock.time + _PROTECTION_SECONDS
        aware = Awareness(self._view, life, self.skill, self.squad)
        legs, gun = Legs(self._view, life, self.skill), Gun(aware)
        decisions = Decisions(aware, legs, Actions(aware, legs, gun), self._taken_waypoints)
        self.parts = Parts(aware, legs, gun, Evasion(aware, legs), decisions)
        self._action = iter(())
        self.squad.members = [*(mate for mate in self.squad.members if mate.life.is_alive), aware]

    def on_tick(self) -> None:
        aware, legs, gun, evasion, _ = self.parts
        self.pawn.outbox.clear()  # The rules write every player's messages, and nobody reads these.
        aware.on_tick()
        evasion.on_tick()
        is_interrupted = aware.must_decide and legs.is_free
        if (is_interrupted or next(self._action, _DONE) is _DONE) and self._may_decide():
            self._decide()
        if aware.life.is_alive:
            gun.on_tick()
            self._set_turn_rate()

    def on_death(self) -> None:
        aware, legs, *_ = self.parts
        aware.enemy = None
        wait = _LEAST_RESPAWN_SECONDS + self._view.rng.random()
        self.pawn.next_spawn_try = self._view.clock.time + wait
        if legs.heading_for is not None:
            self._view.paths.note_death(legs.heading_for)

    def on_hurt(self, attacker: Life) -> None:
        aware = self.parts.aware
        if aware.activity is Activity.STAKE_OUT and attacker is aware.enemy:
            aware.life.acquired_at, aware.must_decide = self._view.clock.time, True
        aware.notice(attacker)

    def on_noise(self, maker: Life, position: Vector, loudness: float) -> None:
        self.parts.aware.hear(maker, position, loudness)

    def on_bump(self, other: Life) -> None:
        self.parts.aware.notice(other)
        self.parts.legs.passing.on_bump(other.body.position)

    def on_near_miss(self, shooter: Life) -> None:
        self.parts.evasion.on_near_miss(shooter)

    def on_projectile(self, missile: Missile) -> None:
        self.parts.evasion.on_projectile(missile)

    def _may_decide(self) -> bool:
        life = self.parts.aware.life
        return life.is_alive and life.body.is_on_ground

    def _decide(self) -> None:
        aware, _, gun, _, decisions = self.parts
        self._action = decisions.next_action()
        aware.must_decide = False
        if aware.life.is_alive:
            gun.choose_weapon()
            next(self._action, None)

    def _set_turn_rate(self) -> None:
        """Slows the turn onto a new enemy, until the bot first faces it."""
        aware = self.parts.aware
        if aware.enemy is not self._turned_onto and self.parts.gun.is_facing_enemy:
            self._turned_onto = aware.enemy
        is_new = aware.enemy not in (None, self._turned_onto) and aware.life.focus is aware.enemy
        self.pawn.turn_rate = self.skill.turn_rate * (NEW_ENEMY_TURN_SHARE if is_new else 1.0)

    def _taken_waypoints(self) -> Iterator[int]:
        for life in self._view.players.lives:
            bot = life.pawn.controller
            if isinstance(bot, StockBot) and bot is not self and bot.squad is self.squad:
                waypoint = bot.parts.legs.heading_for
                yield from () if waypoint is None else [waypoint]
