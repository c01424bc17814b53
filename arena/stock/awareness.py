"""How a stock bot notices enemies, chooses one, and forgets it."""

import math

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.stock.armory import TRAITS
from defilade.arena.stock.server_view import ServerView
from defilade.arena.stock.skill import SIGHT_RANGE, Skill
from defilade.arena.stock.squad import Role, Squad
from defilade.arena.stock.tactics import Activity, Fight
from defilade.ut2004.game import Vector

LOOK_SECONDS = 0.2
HEARING_RANGE = 2800.0
"""For a loudness of 1. The engine's rule for others is not public, so a square root is assumed."""
_SEEN_ALL_ROUND = 1500.0
_FORGET_SECONDS, _DEFENDER_FORGET_SECONDS, _SQUAD_CONTACT_SECONDS = 7.0, 4.0, 5.0


class Awareness:
    """What one bot knows of its enemy, for one life."""

    def __init__(self, view: ServerView, life: Life, skill: Skill, squad: Squad) -> None:
        self.view, self.life, self.skill, self.squad = view, life, skill, squad
        self.activity = Activity.WAIT
        self.must_decide = False
        """Set when something has happened that ends the bot's activity."""
        self.enemy: Life | None = None
        self.sees_enemy = False
        """Whether it had a line of sight when it last looked, whichever way it faced."""
        self.seen_at = -math.inf
        self.last_seen: Vector = life.body.position
        self.last_seen_from: Vector = life.body.position
        self.weapon_rating = TRAITS[life.weapon].rating
        self._next_look = view.clock.time + LOOK_SECONDS * view.rng.random()

    @property
    def seconds_unseen(self) -> float:
        return self.view.clock.time - self.seen_at

    @property
    def seconds_without_contact(self) -> float:
        return min(self.seconds_unseen, self.view.clock.time - self.life.acquired_at)

    @property
    def must_keep_enemy(self) -> bool:
        return bool(self.enemy and self.view.is_thief(self.enemy, self.life.pawn.team))

    def fight_with(self, enemy: Life) -> Fight:
        return Fight(self.life, enemy, self.skill, self.weapon_rating)

    def on_tick(self) -> None:
        if self.enemy and not self.enemy.is_alive:
            self.enemy, self.sees_enemy, self.must_decide = None, False, True
        if self.view.clock.time >= self._next_look:
            self._next_look = max(self._next_look + LOOK_SECONDS, self.view.clock.time)
            self._look()

    def hear(self, maker: Life, position: Vector, loudness: float) -> None:
        if self.activity.ignores_others or not self._is_stranger(maker):
            return
        ear, reach = self.life.eye, HEARING_RANGE * math.sqrt(loudness)
        if (distance := math.dist(ear, position)) > reach:
            return
        if not self.view.space.sees_spot(self.life, position):
            distance = 2 * distance + 4 * self.view.space.stretch_in_walls(ear, position)
        if distance <= reach:
            self.notice(maker)

    def notice(self, other: Life) -> None:
        """Lists a pawn as an enemy. Only one that is new to the list can draw the bot's fire."""
        if self._is_stranger(other) and self.squad.add_enemy(other) and self.choose_enemy():
            self.must_decide = True
            if self.enemy is other:
                self.life.acquired_at = self.view.clock.time

    def check_sight(self) -> bool:
        """Returns whether the bot has a line to its enemy now, and notes where it is if so."""
        enemy = self.enemy
        self.sees_enemy = bool(enemy and enemy.is_alive and self.view.space.sees(self.life, enemy))
        if enemy and self.sees_enemy:
            self.seen_at = self.view.clock.time
            self.last_seen, self.last_seen_from = enemy.center, self.life.body.position
        return self.sees_enemy

    def review(self) -> None:
        """Before a decision, forgets an enemy that is long lost, and takes one if it has none."""
        is_defender = self.squad.role is Role.DEFEND
        patience = _DEFENDER_FORGET_SECONDS if is_defender else _FORGET_SECONDS
        if (enemy := self.enemy) and not self.check_sight() and not self.must_keep_enemy:
            mates = self.squad.others_fighting(enemy, self)
            is_kept = any(mate.seconds_without_contact <= _SQUAD_CONTACT_SECONDS for mate in mates)
            if self.seconds_without_contact > patience and not is_kept:
                self.squad.remove_enemy(enemy)
                self.enemy = None
        if self.enemy is None:
            self.choose_enemy()

    def choose_enemy(self) -> bool:
        """Takes on the greatest threat of the squad's list. Returns whether that is a change."""
        if self.check_sight() and self.must_keep_enemy:
            return False
        present = [self.enemy] if self.enemy and self.enemy.is_alive else []
        best = max((*present, *self.squad.enemies), key=self.threat_of, default=None)
        if best is None or best is self.enemy:
            return False
        self.enemy, self.seen_at, self.last_seen = best, -math.inf, best.center
        if self.check_sight():
            self.life.acquired_at = self.view.clock.time
        else:
            clocks = (mate.life.acquired_at for mate in self.squad.others_fighting(best, self))
            self.life.acquired_at = max([self.life.acquired_at, *clocks])
        return True

    def threat_of(self, other: Life) -> float:
        fight = self.fight_with(other)
        distance, strength = fight.distance, fight.strength
        needs_no_cone = other is self.enemy or distance < _SEEN_ALL_ROUND
        is_visible = (needs_no_cone or self.faces(other)) and self.view.space.sees(self.life, other)
        threat = min(max(strength, 0), 1) + is_visible
        threat += 0.2 * sum(distance < reach for reach in (2000, 1500, 1000, 500))
        if self.enemy and other is not self.enemy:
            threat -= 0.2 if distance <= 0.7 * self.fight_with(self.enemy).distance else 0.45
            threat += (self.seconds_unseen > 2) if is_visible else -5
            is_on_a_trail = self.activity is Activity.HUNT and self.seconds_without_contact < 2.5
            threat -= 0.3 * (is_on_a_trail and strength < 0.2)
        if is_visible and self.view.is_thief(other, self.life.pawn.team):
            is_nearly_home = (
                math.dist(other.body.position, self.view.flags[other.pawn.team].home) < 2000
            )
            can_snipe = MODES[self.life.weapon][0].is_sniping
            threat += 6 if distance < 1500 or is_nearly_home or can_snipe else 1.5
        return threat

    def faces(self, other: Life) -> bool:
        return self.life.faces(other.body.position, self.skill.view_cosine, SIGHT_RANGE)

    def _is_stranger(self, other: Life) -> bool:
        """Returns whether the pawn is an opponent that the squad has yet to list."""
        pawn = self.life.pawn
        is_opponent = other.pawn is not pawn and not other.pawn.is_teammate_of(pawn)
        return is_opponent and other.is_alive and not self.squad.is_listed(other)

    def _look(self) -> None:
        saw_enemy = self.sees_enemy
        if saw_enemy and not self.check_sight() and self.activity is Activity.FALL_BACK:
            self.must_decide |= self.choose_enemy()
        elif not saw_enemy:
            self.check_sight()
        for other in () if self.activity.ignores_others else self.view.players.lives:
            is_in_view = self._is_stranger(other) and self.faces(other)
            if is_in_view and self.view.space.sees(self.life, other):
                self.notice(other)
