"""Chooses a stock bot's next action, after Bot.ExecuteWhatToDoNext."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from defilade.arena.pawn import Life
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.pickups import PlacedItem
from defilade.arena.stock import tactics
from defilade.arena.stock.actions import Action, Actions
from defilade.arena.stock.armory import GOOD_RATING, TRAITS, is_well_armed
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.items import best_pickup
from defilade.arena.stock.legs import Goal, Legs
from defilade.arena.stock.orders import Defence, Duty, FlagOrders, Order
from defilade.arena.stock.paths import LAST_RESORT, PathTree
from defilade.arena.stock.squad import Role
from defilade.arena.stock.tactics import Activity
from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import WaypointKind
from defilade.ut2004.items import ItemKind

_STOPPED = (Activity.STAND, Activity.STAKE_OUT, Activity.WAIT)
_NOWHERE_TO_STAND = (WaypointKind.TELEPORTER, WaypointKind.JUMP_PAD, WaypointKind.LIFT_CENTER)
_TIMED_SECONDS = 4.0
"""Above skill 3, a bot with no enemy counts on a pickup that is due within this time."""
_GIVE_UP_SECONDS = 30.0
_PAUSE_SECONDS = 0.5
_TAKEN_NODE_COST, _DEVIOUS_COST = 1000.0, 1500.0


class Decisions:
    def __init__(
        self,
        aware: Awareness,
        legs: Legs,
        actions: Actions,
        taken_waypoints: Callable[[], Iterable[int]],
    ) -> None:
        """`taken_waypoints` gives those that the bot's squad-mates are running to."""
        self._aware, self._legs, self._actions = aware, legs, actions
        self._life, self._view, self._rng = aware.life, aware.view, aware.view.rng
        self._taken_waypoints = taken_waypoints
        self._orders: FlagOrders | Defence | None = FlagOrders(aware) if aware.view.flags else None
        if aware.squad.post:
            self._orders = Defence(aware, aware.squad.post)
        self._roam_goal: int | None = None
        self._given_up_at: dict[PlacedItem, float] = {}
        self._is_frustrated = False

    def next_action(self) -> Action:
        aware = self._aware
        vars(self).pop("_tree", None)
        aware.review()
        self._is_frustrated &= aware.enemy is not None
        orders: Iterable[Order] = self._orders or [Duty.EQUIP] * self._view.mode.has_teams
        for order in orders:
            if order is Duty.FREE:
                break
            if action := self._obey(order):
                return action
        if aware.enemy:
            return self._choose_attack_mode(aware.enemy)
        return self._fetch(Activity.TRAVEL) or self._roam(Activity.TRAVEL) or self._jump_at_random()

    @cached_property
    def _tree(self) -> PathTree:
        """The ways from the bot. They are found at most once a decision."""
        taken = self._taken_waypoints() if self._view.flags else ()
        return self._legs.tree(dict.fromkeys(taken, _TAKEN_NODE_COST))

    @property
    def _is_urgent(self) -> bool:
        return bool(self._orders and self._orders.is_urgent)

    def _obey(self, order: Order) -> Action | None:
        aware, enemy = self._aware, self._aware.enemy
        if not isinstance(order, Duty):
            return self._go(order, Activity.TRAVEL)
        if order is Duty.EQUIP:
            return self._equip()
        if enemy and (order is Duty.FIGHT or aware.seconds_without_contact < 3):
            return self._fight(enemy, may_charge=order is Duty.FIGHT)
        if order is Duty.HOLD:
            return self._begin(
                Activity.WAIT, self._actions.wait(_PAUSE_SECONDS + self._rng.random())
            )
        return None

    def _equip(self) -> Action | None:
        def is_good_weapon(pickup: PlacedItem) -> bool:
            weapon = pickup.item.weapon
            return (
                weapon is not None
                and TRAITS[weapon.name].rating > GOOD_RATING
                and (pickup.item.kind is ItemKind.WEAPON or weapon.name in self._life.weapons)
            )

        def is_near_and_super(pickup: PlacedItem) -> bool:
            return bool(pickup.item.first_seconds) and self._tree.costs[pickup.point] < reach

        aware, reach = self._aware, 3200
        if self._is_urgent:
            reach = 800
        elif aware.squad.role is Role.ATTACK:
            reach = 3000
        elif aware.squad.role is Role.DEFEND and aware.enemy:
            reach = 1200
        action = None if is_well_armed(self._life) else self._fetch(Activity.TRAVEL, is_good_weapon)
        if action or aware.skill.level <= 1:
            return action
        return self._fetch(Activity.TRAVEL, is_near_and_super)

    def _choose_attack_mode(self, enemy: Life) -> Action:
        aware, fight = self._aware, self._aware.fight_with(enemy)
        if not (self._is_frustrated or aware.must_keep_enemy) and tactics.wants_to_retreat(fight):
            if action := self._fetch(Activity.RETREAT) or self._roam(Activity.RETREAT):
                return action
            if not aware.sees_enemy:
                return self._begin(Activity.STAKE_OUT, self._actions.stake_out(enemy))
            self._is_frustrated = True
            return self._begin(Activity.STRAFE, self._actions.strafe(fight, 0.0))
        least = None if self._is_urgent else tactics.least_fall_back_weight(fight)
        action = None if least is None else self._fetch(Activity.FALL_BACK, least_weight=least)
        return action or self._fight(enemy, may_charge=True)

    def _fight(self, enemy: Life, *, may_charge: bool) -> Action:
        aware, actions, fight = self._aware, self._actions, self._aware.fight_with(enemy)
        if not aware.sees_enemy:
            action = self._hunt(enemy) if may_charge or aware.must_keep_enemy else None
            return action or self._begin(Activity.STAKE_OUT, actions.stake_out(enemy))
        aggression = tactics.draw_aggression(fight, self._rng)
        was_boxed_in, actions.was_boxed_in = actions.was_boxed_in, False
        attack = tactics.choose_attack(
            fight, aggression, self._rng, may_charge=may_charge, was_boxed_in=was_boxed_in
        )
        if attack is Activity.CHARGE and (action := self._go(enemy.body.position, attack)):
            return action
        if attack is Activity.STAND or was_boxed_in:
            return self._begin(Activity.STAND, actions.stand_and_shoot(enemy))
        return self._begin(Activity.STRAFE, actions.strafe(fight, aggression))

    def _hunt(self, enemy: Life) -> Action | None:
        """Runs to where the enemy truly is. With no way there, it runs to where it was seen."""
        view, aware = self._view, self._aware
        stock_bots = sum(pawn.controller is not None for pawn in view.players.pawns)
        may_be_devious = view.mode is Mode.DUEL and aware.skill.level >= 4
        if may_be_devious and self._rng.random() < 0.65 - 0.15 * stock_bots:
            self._tree = self._legs.tree(dict.fromkeys(self._first_seen_by(enemy), _DEVIOUS_COST))
        return self._go(enemy.body.position, Activity.HUNT) or self._go(
            aware.last_seen, Activity.HUNT
        )

    def _first_seen_by(self, enemy: Life) -> list[int]:
        """Returns the first waypoint on the way to the enemy that the enemy can see, if any."""
        try:
            path = self._tree.path_to(self._view.world.locate(enemy.body.position)[1])
        except DefiladeError:  # The enemy is falling out of the level.
            return []
        return [w for w in path[1:] if self._view.space.is_seen_from(w, enemy)][:1]

    def _fetch(
        self,
        activity: Activity,
        is_wanted: Callable[[PlacedItem], bool] = lambda _: True,
        least_weight: float = 0.0,
    ) -> Action | None:
        view, now = self._view, self._view.clock.time
        is_timing = self._aware.enemy is None and self._aware.skill.level > 3
        due_by = now + _TIMED_SECONDS * is_timing
        pickups = (
            pickup
            for pickup in view.pickups.placed
            if pickup.back_at <= due_by
            and is_wanted(pickup)
            and self._given_up_at.get(pickup, -math.inf) < now - _GIVE_UP_SECONDS
        )
        best = best_pickup(
            self._life, pickups, self._length_to, view.pickups.weapon_stay, least_weight
        )
        if best is None:
            return None
        if action := self._go(best.point, activity):
            return action
        if best.back_at > now:
            return self._begin(Activity.WAIT, self._actions.wait(best.back_at - now))
        self._given_up_at[best] = now  # The bot is as near as it can get, and has not got it.
        return self._fetch(activity, is_wanted, least_weight)

    def _length_to(self, pickup: PlacedItem) -> float:
        if not (pickup.spot and self._view.paths.is_connected[pickup.point]):
            return math.inf
        cost = float(self._tree.costs[pickup.point])
        return cost if cost < LAST_RESORT else math.inf

    def _roam(self, activity: Activity) -> Action | None:
        """Goes on toward its random waypoint, or chooses another."""
        if self._roam_goal is not None and (action := self._go(self._roam_goal, activity)):
            return action
        kinds, costs = self._view.world.waypoint_kinds, self._tree.costs
        goals = [
            int(index)
            for index in np.flatnonzero(self._view.paths.is_connected)
            if costs[index] < math.inf and kinds[index] not in _NOWHERE_TO_STAND
            if not self._legs.is_at(int(index))
        ]
        easy = [goal for goal in goals if costs[goal] < LAST_RESORT]
        self._roam_goal = self._rng.choice(easy or goals) if goals else None
        return None if self._roam_goal is None else self._go(self._roam_goal, activity)

    def _jump_at_random(self) -> Action:
        self._legs.jump_at_random()
        return self._begin(Activity.TRAVEL, iter([None]))

    def _go(self, goal: Goal, activity: Activity) -> Action | None:
        if self._legs.is_bound_for(goal) or self._legs.head_for(goal, self._tree):
            return self._begin(activity, self._actions.run_to_next_waypoint())
        return None

    def _begin(self, activity: Activity, action: Action) -> Action:
        aware, life = self._aware, self._life
        if activity not in _STOPPED:
            life.stopped_at = None
        elif activity is not aware.activity or life.stopped_at is None:
            life.stopped_at = self._view.clock.time
        aware.activity = activity
        return action
