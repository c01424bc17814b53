"""What a bot knows of the game, kept up from the server's messages."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from defilade.bridge.gamebots import messages
from defilade.bridge.gamebots.level import pickup_name
from defilade.bridge.gamebots.messages import NO_TEAM, Bare, Message, Myself, Player
from defilade.bridge.gamebots.session import Batch, Entered
from defilade.bridge.perception.flags import Flag, updated_flag
from defilade.bridge.perception.gunfire import Gunfire
from defilade.bridge.perception.inventory import Carried, Inventory
from defilade.bridge.perception.projectiles import Projectile, projectile_of
from defilade.planner.maps.graph import Pickup
from defilade.planner.memory.layout import NEVER, Respawn
from defilade.planner.memory.respawns import note_pickup
from defilade.planner.request.tables import ABSENT, PRESENT, TAKEN
from defilade.planner.state import BotState, Enemy, Leader, Zone
from defilade.ut2004.game import Vector
from defilade.ut2004.items import class_key, item_of

_REPEAT_SECONDS = 2.0  # How often the planner is told again of a pickup that has not changed.
_FRIEND_SECONDS = 2.0
_MOD_RESPAWN_SECONDS = 30.0  # A guess, for a pickup that is not in the stock game.

PickupSpot = str | Vector
"""The id of a pickup's waypoint, or the position of a pickup that has none."""


class LiftSighting(NamedTuple):
    position: Vector
    rise: float
    """How far the lift's centre was above the bot. It holds while the bot rides."""


class Perception:
    """Keeps what one bot knows of the game.

    Objects of different kinds may share an id, so each kind has its own table.
    """

    def __init__(self, entered: Entered) -> None:
        self.id, self.info, self.graph = entered.bot_id, entered.info, entered.graph
        self.time = self.match_start = 0.0
        self.me = Myself()
        self.position: Vector = (0.0, 0.0, 0.0)
        self.velocity: Vector = (0.0, 0.0, 0.0)
        self.is_alive = False
        self.enemies: list[Player] = []
        self.teammates: list[Player] = []
        """Both lists hold only the players in sight now."""
        self.projectiles: list[Projectile] = []
        self.score = 0
        self.last_known: dict[str, tuple[Vector, float]] = {}
        self.weapon: Carried | None = None
        """The weapon in hand. `SLF` gives an inventory id, where `PLR` gives a class."""
        self.flags: dict[int, Flag] = {}
        self.lifts: dict[str, LiftSighting] = {}
        """The lifts in the latest batch, by the id of the waypoint at each one's centre."""
        self.back_at: dict[PickupSpot, float] = {}
        """When each pickup is next expected, by `spot_of`. A past time means that it is there."""
        self.dead: set[str] = set()
        """The players that have died or left since the bot last saw them."""
        self._teams: dict[str, int | None] = dict(entered.teams)
        """Each other player's team. It is None for a late joiner who is still unseen."""
        self._names = dict(entered.names)
        self._inventory = Inventory(entered.item_classes)
        self._gunfire = Gunfire()
        self._weapons_seen: set[str] = set()
        self._friends: dict[str, Leader] = {}
        self._by_name = {pickup.name.lower(): pickup for pickup in self.graph.pickups}
        self._items = {self.spot_of(pickup): pickup.item for pickup in self.graph.pickups}
        self._has_loose = any(pickup.waypoint is None for pickup in self.graph.pickups)
        self._told: dict[PickupSpot, tuple[bool, float]] = {}
        self._sensed: dict[str, Enemy] = {}
        self._changes: dict[str | int, list[Any]] = {}
        self._ever_killed: set[str] = set()
        self._has_died = self._has_reported = self._has_just_spawned = False
        self._has_restarted = False
        self._reset_pickups()

    def note_restart(self) -> None:
        """Takes the match to begin anew with the next batch."""
        self._has_restarted = True

    def take_batch(self, batch: Batch) -> None:
        self.time, self.enemies, self.teammates, self.projectiles = batch.time, [], [], []
        self.lifts = {}
        if self._has_restarted:
            self._has_restarted, self.match_start = False, max(batch.time, 0)
            self._reset_pickups()
        unreported = () if self._has_reported else self._sensed.items()
        self._sensed = {player: replace(enemy, visible=False) for player, enemy in unreported}
        self._has_reported = self._has_just_spawned = False
        for message in batch.messages:
            if reader := _READERS.get(type(message)):
                reader(self, message)

    def take_event(self, event: Message) -> None:
        match event:
            case Bare("SPW"):
                self._inventory.clear()
                self._has_just_spawned = True
            case messages.Died():
                self.is_alive, self._has_died, self.enemies, self.teammates = False, True, [], []
            case messages.Killed(id=victim) | messages.Left(id=victim):
                self.enemies = [enemy for enemy in self.enemies if enemy.id != victim]
                self._sensed.pop(victim, None)
                self._friends.pop(victim, None)
                self._gunfire.forget(victim)
                self._ever_killed.add(victim)
                self.dead.add(victim)
                if isinstance(event, messages.Left):
                    self._teams.pop(victim, None)
                    self._names.pop(victim, None)
                if self.last_known.pop(victim, None) and isinstance(event, messages.Killed):
                    self._note("killed", victim)
            case messages.GameInfo():  # This message follows every pause and resumption.
                self.info = event
            case messages.Restarted(finished=True):
                self.note_restart()
            case messages.Joined():
                self._teams.setdefault(event.id, None)
                self._names[event.id] = event.name
            case messages.ItemClass():
                self._inventory.learn(event)
            case messages.WeaponChanged():
                self.weapon = self._inventory.find(event.id) or self.weapon
            case messages.InventoryAdded():
                self._inventory.add(event)
            case messages.PickedUp():
                self._lose_pickup(event.id)
                self._inventory.pick_up(event)

    def state(self, failed_links: Sequence[tuple[str, str]] = ()) -> BotState:
        """Returns the state for the planner, with the deaths and pickups since the last call."""
        me, changes, weapon = self.me, self._changes, self.weapon
        state = BotState(
            position=self.position,
            health=max(me.health, 0),
            armor=max(me.armor, 0),
            # The planner knows an enemy with no id by its index, so such enemies come first.
            enemies=self._gunfire.unknown_shooters() + list(self._sensed.values())[:32],
            time=max(self.time, 0),
            team=self.team,
            facing=me.rotation.direction,
            weapon=weapon.type if weapon else None,
            ammo=max(weapon.ammo, 0) if weapon else None,
            weapons=list(self.weapons),
            weapon_stay=self.info.weapon_stay,
            flag_game=bool(self.flags),
            has_flag=self.has_flag,
            teammates=[
                seen.position
                for seen in self._friends.values()
                if seen.position and self.time - (seen.time or 0) < _FRIEND_SECONDS
            ],
            zones=[
                Zone(shot.position, shot.splash, shot.velocity)
                for shot in self.projectiles
                if shot.splash and not shot.is_own
            ][:32],
            died=self._has_died,
            killed=changes.get("killed", ()),
            pickups_present=changes.get(PRESENT, ()),
            pickups_absent=changes.get(ABSENT, ()),
            pickups_taken=changes.get(TAKEN, ()),
            failed_links=failed_links,
            match_start=self.match_start,
        )
        self._changes, self._has_died, self._has_reported = {}, False, True
        return state

    def remind_of(self, enemy: Enemy) -> None:
        """Tells the planner again where an enemy was last known to be, unless it has died."""
        if enemy.id and enemy.id not in self._sensed and enemy.id not in self._ever_killed:
            position, _ = self.last_known.get(enemy.id, (enemy.position, 0))
            self._sensed[enemy.id] = Enemy(position, enemy.id, enemy.weapon)

    def last_sight_of(self, teammate: str) -> Leader:
        """Returns the team-mate as the bot last saw it. If that has died since, only its id."""
        return self._friends.get(teammate) or Leader(teammate)

    def is_enemy(self, player: str) -> bool:
        """Returns whether the player is known not to be on the bot's team."""
        return self.team is None or self._teams.get(player) not in (None, self.team)

    def is_player(self, player: str) -> bool:
        return player in self._teams

    def id_named(self, name: str) -> str:
        """Returns the id of the player with that name. An id is returned as it is."""
        named = (player for player, known in self._names.items() if known == name)
        return name if name in self._teams else next(named, name)

    def is_weapon_class(self, name: str) -> bool:
        return self._inventory.is_weapon_class(name)

    def spot_of(self, pickup: Pickup) -> PickupSpot:
        """Returns the id of the game's waypoint for this pickup, or else its position."""
        placed = self._by_name.get(pickup.name.lower())
        if placed is None or placed.waypoint is None:
            return (placed or pickup).position
        return self.graph.ids[placed.waypoint]

    def is_starting_weapon(self, taken: messages.PickedUp) -> bool:
        """Returns whether this is a weapon given at spawn, which the server reports as a pickup."""
        return self._has_just_spawned and pickup_name(taken.id).lower() not in self._by_name

    def pickup_taken(self, taken: messages.PickedUp) -> Pickup:
        """Returns the level's own pickup, or a new pickup for a weapon that somebody dropped."""
        name = pickup_name(taken.id)
        dropped = Pickup(name, taken.type, taken.location, amount=taken.amount)
        return self._by_name.get(name.lower(), dropped)

    @property
    def team(self) -> int | None:
        return None if self.me.team == NO_TEAM else self.me.team

    @property
    def weapons(self) -> dict[str, Carried]:
        """The weapons that the bot carries, by class name without the package."""
        return self._inventory.weapons

    @property
    def has_flag(self) -> bool:
        return bool(self.flags) and any(flag.holder == self.id for flag in self.flags.values())

    def _reset_pickups(self) -> None:
        """Expects each pickup as at the start of a match, when super pickups are yet to appear."""
        self.back_at = {
            spot: self.match_start + item.first_seconds
            for spot, item in self._items.items()
            if item and item.first_seconds
        }
        due = dict.fromkeys(self._items, self.match_start) | self.back_at
        self._timers = {spot: Respawn(at, at, NEVER, NEVER, math.inf) for spot, at in due.items()}
        self._told.clear()
        self._changes.clear()

    def _note(self, kind: str | int, what: PickupSpot) -> None:
        listed = self._changes.setdefault(kind, [])
        listed.append(what)
        del listed[:-64]  # A bot with no goal asks nothing, and the list must not grow forever.

    def _see_myself(self, me: Myself) -> None:
        if me.location:
            self.me, self.is_alive = me, True
            self.position, self.velocity = me.location, me.velocity
            self._gunfire.begin_batch(self.time, me.location)
            self.weapon = self._inventory.find(me.weapon)
            if self.weapon:
                self.weapon.ammo = me.primary_ammo

    def _see_player(self, player: Player) -> None:
        if player.spectator or (position := player.location) is None:
            return
        self._teams[player.id] = player.team
        self.dead.discard(player.id)
        self._gunfire.place(player.id, position, player.weapon)
        if player.weapon:
            self._weapons_seen.add(class_key(player.weapon))
        if player.team == self.me.team != NO_TEAM:
            self.teammates.append(player)
            self._friends[player.id] = Leader(
                player.id, position, player.velocity, None, max(self.time, 0)
            )
        else:
            self.enemies.append(player)
            self.last_known[player.id] = (position, self.time)
            self._sensed[player.id] = Enemy(
                position, player.id, player.weapon, True, max(self.time, 0)
            )

    def _see_score(self, score: messages.PlayerScore) -> None:
        """Notes the bot's own score, or that another player exists.

        Scores list everyone, even one who joined during the bot's own handshake.
        """
        if score.id == self.id:
            self.score = score.score
        else:
            self._teams.setdefault(score.id, None)

    def _see_waypoint(self, node: messages.NavPoint) -> None:
        if node.item_spawned is not None:
            self._see_spot(node.id, node.item_spawned)
        elif node.location:
            self.lifts[node.id] = LiftSighting(node.location, node.location[2] - self.position[2])

    def _see_item(self, item: messages.ItemInfo) -> None:
        """Notes a pickup that has no waypoint. Other pickups are read from their `NAV`."""
        pickup = self._by_name.get(pickup_name(item.id).lower()) if self._has_loose else None
        if pickup and pickup.waypoint is None and not item.dropped:
            self._see_spot(pickup.position, True)

    def _see_projectile(self, shot: messages.Projectile) -> None:
        if shot.location:
            self.projectiles.append(projectile_of(shot, shot.location, self.position))

    def _see_flag(self, flag: messages.FlagInfo) -> None:
        self.flags[flag.team] = updated_flag(self.flags.get(flag.team), flag, self.info, self.id)

    def _hear_pickup(self, sound: messages.PickupSound) -> None:
        self._lose_pickup(sound.source)

    def _hear_noise(self, noise: messages.Noise) -> None:
        """Notes the player or the shot that a noise gives away.

        Pain and landings name their player. Lifts, doors and the like tell of nobody.
        """
        x, y, z = (
            at + way * noise.distance
            for at, way in zip(self.position, noise.rotation.direction, strict=True)
        )
        if noise.source in self._teams:
            self._hear_player(noise.source, (x, y, z), None)
        elif (
            self._inventory.is_weapon_class(noise.type)
            or class_key(noise.type) in self._weapons_seen
        ):
            self._hear_shot((x, y, z), noise.type)

    def _hear_shot(self, position: Vector, weapon: str) -> None:
        if self._gunfire.is_own(position):
            return
        if shooter := self._gunfire.likely_shooter(position, weapon) or self._only_opponent():
            self._hear_player(shooter, position, weapon)
        else:
            self._gunfire.note_unknown_shooter(position, weapon)

    def _only_opponent(self) -> str | None:
        """Returns the other player of a duel, who fires every shot that is not the bot's own."""
        is_duel = self.me.team == NO_TEAM and len(self._teams) == 1
        return next(iter(self._teams)) if is_duel else None

    def _hear_player(self, player: str, position: Vector, weapon: str | None) -> None:
        team = self._teams.get(player)
        is_in_sight = any(enemy.id == player for enemy in self.enemies)
        # A sound names no team, so in a team game a player of unknown team is ignored.
        if is_in_sight or (team is None and self.me.team != NO_TEAM):
            return
        self._gunfire.place(player, position, weapon)
        if self.me.team == NO_TEAM or team != self.me.team:
            self.last_known[player] = (position, self.time)
            self._sensed[player] = Enemy(position, player, weapon, time=max(self.time, 0))

    def _see_spot(self, spot: PickupSpot, is_there: bool) -> None:
        was_there, told_at = self._told.get(spot, (None, 0.0))
        is_repeated = was_there is is_there and self.time < told_at + _REPEAT_SECONDS
        if is_repeated or spot not in self._items:
            return
        self._told[spot] = (is_there, self.time)
        self._note_pickup(spot, PRESENT if is_there else ABSENT)

    def _lose_pickup(self, item_id: str) -> None:
        pickup = self._by_name.get(pickup_name(item_id).lower())
        item = pickup and item_of(pickup.type)
        if pickup and item and not item.stays(self.info.weapon_stay):
            spot = self.spot_of(pickup)
            self._told.pop(spot, None)
            self._note_pickup(spot, TAKEN)

    def _note_pickup(self, spot: PickupSpot, report: int) -> None:
        """Updates the bot's own timer by the planner's rule, and keeps the report to send."""
        item, timer = self._items[spot], self._timers[spot]
        period = item.respawn_seconds if item else _MOD_RESPAWN_SECONDS
        note_pickup(timer, period, report, self.time)
        self.back_at[spot] = (timer.earliest + timer.latest) / 2
        self._note(report, spot)


_READERS: dict[type, Callable[[Perception, Any], None]] = {
    Myself: Perception._see_myself,
    Player: Perception._see_player,
    messages.FlagInfo: Perception._see_flag,
    messages.PlayerScore: Perception._see_score,
    messages.NavPoint: Perception._see_waypoint,
    messages.ItemInfo: Perception._see_item,
    messages.Projectile: Perception._see_projectile,
    messages.Noise: Perception._hear_noise,
    messages.PickupSound: Perception._hear_pickup,
}
