"""The class that a bot's author writes against."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import Any

from defilade.base.errors import DefiladeError
from defilade.base.limits import check_amount
from defilade.bridge.bots.goals import checked_trip, id_of, place_of, places_of, position_of
from defilade.bridge.bots.queries import Queries
from defilade.bridge.bots.shooting import FireOrder, Trigger
from defilade.bridge.bots.weapon_choice import best_weapon, carried_weapon
from defilade.bridge.gamebots.commands import Command, RespawnBot
from defilade.bridge.gamebots.messages import Player
from defilade.bridge.perception.flags import Flag
from defilade.bridge.perception.perception import Perception
from defilade.bridge.perception.projectiles import Projectile
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.navigator import Navigator, TripState
from defilade.bridge.routing.route_source import Trip
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.places import Place, Where
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.request.arguments import aim_of
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.route import Route
from defilade.planner.state import Belief, BotState, Enemy, Leader
from defilade.ut2004.game import Vector

_NOTE_CHARACTERS = 200


class _NotInAGame:
    """Stands in for a part of a bot until its `Pilot` supplies that part."""

    def __get__(self, bot: object, kind: type) -> Any:
        raise AttributeError("The bot is not in a game yet. Do this in `on_start` or `think`.")


_UNSET: Any = _NotInAGame()


class Bot:
    """Override `think`, and any of the `on_` methods. Call the other methods from them."""

    random: random.Random
    # Two underscores, so that these cannot clash with a subclass's own private names.
    __number: int = _UNSET
    __shared: dict[Any, Any] = _UNSET
    __outbox: list[Command] = _UNSET
    __senses: Perception = _UNSET
    __known_map: KnownMap = _UNSET
    __navigator: Navigator = _UNSET
    __trigger: Trigger = _UNSET
    __queries: Queries = _UNSET
    __assigned_world: TacticalMap | None = None

    def __setattr__(self, name: str, value: object) -> None:
        """Refuses to store a subclass's data under a name that `Bot` uses."""
        ours = vars(Bot).get(name)
        is_read_only = isinstance(ours, property) and ours.fset is None
        if is_read_only or (callable(ours) and not callable(value)):
            message = f"`{name}` belongs to defilade.Bot, so {type(self).__name__} cannot set it."
            raise AttributeError(f"{message} Rename your attribute.")
        super().__setattr__(name, value)

    def think(self) -> None:
        """Called about four times a second, while the bot is alive."""
        raise NotImplementedError("A bot needs a `think` method.")

    # Hooks

    def on_start(self) -> None:
        """Called as a match begins, before the first `on_spawn`."""

    def on_spawn(self) -> None:
        """Called before the first `think` of each life."""

    def on_damage(self, amount: int, attacker: str | None) -> None:
        """The bot has lost health. The attacker's id is known only if it is in view."""

    def on_kill(self, victim: str) -> None:
        """The bot has killed the player with this id."""

    def on_death(self, killer: str | None) -> None:
        """The bot has died. `killer` is None if the level killed it, and its own id for suicide."""

    def on_pickup(self, pickup: Pickup) -> None:
        """The bot has taken this pickup."""

    def on_flag(self, flag: Flag) -> None:
        """Either flag's `state` has changed."""

    def on_end(self) -> None:
        """Called as the match ends, or the bot leaves it."""

    # The bot

    @property
    def id(self) -> str:
        return self.__senses.id

    @property
    def name(self) -> str:
        return self.__senses.me.name

    @property
    def team(self) -> int | None:
        """0 for red, 1 for blue, or None in a game with no teams."""
        return self.__senses.team

    @property
    def number(self) -> int:
        """The bot's index among the bots of its side, from 0. Use it to hand out roles."""
        return self.__number

    @property
    def shared(self) -> dict[Any, Any]:
        """A dict that all the bots of a side hold, for whatever they want to tell each other."""
        return self.__shared

    @property
    def position(self) -> Vector:
        return self.__senses.position

    @property
    def velocity(self) -> Vector:
        return self.__senses.velocity

    @property
    def facing(self) -> Vector:
        """The direction in which the bot looks, of length 1."""
        return self.__senses.me.rotation.direction

    @property
    def waypoint(self) -> str:
        """The id of the nearest waypoint. It is given even when the bot is off the map."""
        return self.__senses.graph.ids[self.__known_map.bare.nearest(self.__senses.position)]

    @property
    def health(self) -> int:
        return self.__senses.me.health

    @property
    def armor(self) -> int:
        return self.__senses.me.armor

    @property
    def weapon(self) -> str | None:
        """The name of the weapon in hand, such as `ShockRifle`."""
        return self.__senses.weapon.name if self.__senses.weapon else None

    @property
    def ammo(self) -> int:
        """The rounds for the weapon in hand."""
        return self.__senses.weapon.ammo if self.__senses.weapon else 0

    @property
    def weapons(self) -> dict[str, int]:
        """The rounds for each weapon that it carries, by name."""
        return {name: carried.ammo for name, carried in self.__senses.weapons.items()}

    @property
    def has_flag(self) -> bool:
        return self.__senses.has_flag

    @property
    def score(self) -> int:
        """The bot's points in the game. The server sends them about once a second."""
        return self.__senses.score

    # The game

    @property
    def time(self) -> float:
        return self.__senses.time

    @property
    def enemies(self) -> Sequence[Player]:
        """The enemies in sight."""
        return self.__senses.enemies

    @property
    def teammates(self) -> Sequence[Player]:
        """The team-mates in sight."""
        return self.__senses.teammates

    @property
    def projectiles(self) -> Sequence[Projectile]:
        """The projectiles in sight, its own too."""
        return self.__senses.projectiles

    @property
    def last_known(self) -> list[Enemy]:
        """Where and when the bot last saw or heard each living enemy, the latest first."""
        known = sorted(self.__senses.last_known.items(), key=lambda item: -item[1][1])
        return [Enemy(position, enemy, time=time) for enemy, (position, time) in known]

    @property
    def flags(self) -> dict[int, Flag]:
        """Each team's flag. Empty unless this is a flag game."""
        return dict(self.__senses.flags)

    @property
    def pickups(self) -> list[Pickup]:
        """The pickups that can be reached and left, and are not known to be gone."""
        back_at, now = self.__senses.back_at, self.__senses.time
        return [each for spot, each in self.__known_map.pickups if back_at.get(spot, 0) <= now]

    @property
    def weapon_stay(self) -> bool:
        """Whether the server leaves weapons in place, so that a duplicate gives no ammunition."""
        return self.__senses.info.weapon_stay

    @property
    def world(self) -> TacticalMap:
        """The level's map. Until this process has an analysis, nothing on the map blocks sight."""
        return self.__assigned_world or self.__known_map.world

    @world.setter
    def world(self, world: TacticalMap) -> None:
        self.__assigned_world = world

    # Moving

    def go_to(
        self,
        place: Where | Iterable[Where],
        *,
        profile: ProfileSource | None = None,
        intent: str | None = None,
        restrictions: Restrictions | None = None,
        squad: str | None = None,
    ) -> None:
        """Head for a place, or for the best of several. Asking the same again changes nothing.

        Team-mates that name the same `squad` come from different sides, and arrive together.
        """
        goals, weights = places_of(place, self.__known_map), self.__queries.profile_from(profile)
        trip = checked_trip(Trip(goals, weights, intent, restrictions, squad))
        # With no teams, any other bot that names the squad is an enemy.
        self.__navigator.go_to(trip._replace(squad=None) if self.team is None else trip)

    def follow(self, teammate: str | Player, *, restrictions: Restrictions | None = None) -> None:
        """Keep near a team-mate and out of its way, until the next `go_to` or `stop`."""
        leader = self.__senses.id_named(id_of(teammate, "`teammate`"))
        if leader == self.id or self.__senses.is_enemy(leader):
            raise DefiladeError("bad_value", f"A bot can follow only a team-mate, not {leader}.")
        trip = Trip([], restrictions=restrictions, leader=Leader(leader))
        self.__navigator.go_to(checked_trip(trip))

    def stop(self) -> None:
        self.__navigator.go_to(Trip([]))

    @property
    def goals(self) -> list[Place]:
        """The goals last given to `go_to`, as ids and positions. Empty after `stop`."""
        return list(self.__navigator.trip.goals)

    @property
    def route(self) -> Route | None:
        """The route that it is following, as it was last planned. None if it has no route."""
        return self.__navigator.route

    @property
    def is_travelling(self) -> bool:
        """Whether it is on its way: false with no goal, on arriving, or with no route there."""
        return self.__navigator.state is TripState.TRAVELLING

    @property
    def has_arrived(self) -> bool:
        return self.__navigator.has_arrived

    @property
    def is_trapped(self) -> bool:
        """Whether it is in a dead end, or keeps getting stuck at one spot. `respawn` frees it."""
        return self.__navigator.is_trapped

    def face(self, place: Where | None) -> None:
        """Keep facing a place, except while shooting. With None, it looks where its route hints."""
        position = None if place is None else position_of(place, self.__known_map)
        self.__navigator.controls.face(position)

    def crouch(self, down: bool = True) -> None:
        """Stay down, and move at 40% speed, until `crouch(False)` or the end of this life."""
        self.__navigator.controls.crouch(bool(down))

    def jump(self, *, double: bool = False) -> None:
        self.__navigator.controls.jump(double=double)

    def dodge(self, direction: str) -> None:
        """Leap `left`, `right`, `forward` or `back`, at most once a second, even over an edge."""
        self.__navigator.controls.dodge(direction)

    def respawn(self) -> None:
        """Die and start again at a player start. It costs a death and a point."""
        self.__outbox.append(RespawnBot())

    # Fighting

    def shoot(self, enemy: Where | None, *, alt: bool = False) -> None:
        """Face a target and fire at it, with the weapon's other mode if `alt`. None holds fire.

        A player or a projectile is fired at whenever it is in sight. A remembered `Enemy` is fired
        at where it was last known to be, and any other place until the next order.
        """
        order = None
        if isinstance(enemy, Player | Projectile):
            order = FireOrder(enemy.id, enemy.position, bool(alt))
        elif enemy is not None:
            target = enemy.id if isinstance(enemy, Enemy) else None
            position = position_of(enemy, self.__known_map)
            order = FireOrder(target, position, bool(alt), needs_sight=False)
        self.__trigger.order(order)

    def draw_weapon(self, name: str) -> bool:
        """Draw a weapon such as `ShockRifle`. Returns False if the bot lacks it or its rounds."""
        if weapon := carried_weapon(self.__senses, name):
            self.__trigger.draw(weapon)
        return weapon is not None

    def choose_weapon(self, distance: float = 800.0) -> None:
        """Draw the strongest loaded weapon for that distance. A hurt bot avoids rockets."""
        check_amount("distance", distance, math.inf)
        if best := best_weapon(self.__senses, distance):
            self.__trigger.draw(best)

    # Asking

    def find_places(
        self,
        query: str | PlaceQuery,
        *,
        target: Where | None = None,
        target_facing: Vector | None = None,
        among: Iterable[Where] | None = None,
        count: int = 3,
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
    ) -> Places:
        """Returns the best waypoints for a query, judged by all that the bot's team knows."""
        return self.__queries.find_places(
            query,
            target=None if target is None else place_of(target, self.__known_map),
            target_facing=aim_of(target, target_facing)[1],
            among=None if among is None else places_of(among, self.__known_map),
            count=count,
            profile=self.__queries.profile_from(profile),
            restrictions=restrictions,
        )

    def intercept(
        self,
        enemy: Where,
        goals: Where | Iterable[Where],
        *,
        margin: float = 0.0,
        restrictions: Restrictions | None = None,
    ) -> Interception | None:
        """Returns where to meet an enemy that is heading for any of `goals`, or None."""
        start, ends = place_of(enemy, self.__known_map), places_of(goals, self.__known_map)
        state = BotState(self.__senses.position)
        meeting: Interception | None = self.__queries.ask(
            "intercept", state, start, ends, margin=margin, restrictions=restrictions
        )
        return meeting

    def predict(self, enemy: Where, goals: Where | Iterable[Where]) -> Route | None:
        """Returns an enemy's likely route to any of `goals`, or None while there is no planner."""
        start, ends = place_of(enemy, self.__known_map), places_of(goals, self.__known_map)
        route: Route | None = self.__queries.ask("predict", start, ends)
        return route

    def belief(self, enemy: str | Player | Enemy) -> Belief:
        """Returns the waypoints where the enemy may be, by what the team has seen and heard."""
        return self.__queries.belief(self.__senses.id_named(id_of(enemy, "`enemy`")))

    # Explaining itself

    def note(self, text: object) -> None:
        """Say what the bot is doing. The viewer shows the text until the next note."""
        self.__navigator.note = str(text)[:_NOTE_CHARACTERS]


def supply_parts(bot: Bot, **parts: object) -> None:
    """Gives the bot its senses, its navigator and its other parts, as it joins a match."""
    vars(bot).update({f"_Bot__{name}": part for name, part in parts.items()})
