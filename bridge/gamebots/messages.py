"""What a server sends. A field's key is its name in PascalCase, and fields are in wire order.

Older builds lack some fields, so each has a default. A field that is None is not written.
"""

from typing import Annotated, Any

from msgspec import Struct, defstruct, field

from defilade.bridge.gamebots.values import CONTROL_VALUES, Rotator
from defilade.ut2004.game import Vector

LOWER_CASE = "written in lower case when false"
SPELT_OUT = "written as `None` when absent"

HandshakeVisible = Annotated[bool, LOWER_CASE]
Reference = Annotated[str | None, SPELT_OUT]
ORIGIN: Vector = (0.0, 0.0, 0.0)
LEVEL = Rotator(0, 0)
NO_TEAM = 255


class Message(Struct, rename="pascal", gc=False):
    pass


class Bare(Message):
    """A line whose type says everything, such as `SNAV` or `SPW`, or whose type is unknown."""

    kind: str


class HelloBot(Message, tag="HELLO_BOT"):
    server_full: bool | None = None


class PasswordWanted(Message, tag="PASSWORD"):
    blocked_by_ip: str = field(default="", name="BlockedByIP")


class GameInfo(Message, tag="NFO"):
    gametype: str = ""
    weapon_stay: bool = False
    game_paused: bool = False
    bots_paused: bool = False
    level: str = ""
    frag_limit: int | None = None
    goal_team_score: int | None = None
    time_limit: float | None = None
    """Minutes in deathmatch, but real seconds remaining in team games."""
    max_teams: int | None = None
    max_team_size: int | None = None
    red_base_location: Vector | None = None
    blue_base_location: Vector | None = None


class NavPoint(Message, tag="NAV"):
    id: str = ""
    location: Vector | None = None
    visible: HandshakeVisible = False
    dom_point: bool | None = None
    inv_spot: bool | None = None
    item: str | None = None
    item_class: str | None = None
    item_spawned: bool | None = None
    player_start: bool | None = None
    team_number: int | None = None
    door: bool | None = None
    lift_center: bool | None = None
    lift_exit: bool | None = None
    mover: str | None = None
    lift_offset: Vector | None = None
    lift_jump_exit: bool | None = None
    no_double_jump: bool | None = None
    ai_marker: bool | None = field(default=None, name="AIMarker")
    jump_spot: bool | None = None
    jump_dest: bool | None = None
    jump_pad: bool | None = None
    teleporter: bool | None = None


class NavLink(Message, tag="INGP"):
    id: str = ""
    flags: int = 1
    collision_r: int = 72
    collision_h: int = 100
    force_double_jump: bool | None = None
    calculated_gravity_z: float | None = None
    needed_jump: Vector | None = None
    only_translocator: bool | None = None


class MoverInfo(Message, tag="MOV"):
    id: str = ""
    location: Vector | None = None
    visible: bool | None = None
    damage_trig: bool = False
    type: str = "Engine.Mover"
    is_moving: bool = False
    velocity: Vector = ORIGIN
    move_time: float = 1.0
    open_time: float = 4.0
    state: str = ""
    base_pos: Vector | None = None
    base_rot: Rotator | None = None
    delay_time: float | None = None
    nav_point_marker: str | None = None


class ItemInfo(Message, tag="INV"):
    id: str = ""
    location: Vector | None = None
    amount: int = 0
    dropped: bool = False
    type: str = ""
    visible: HandshakeVisible = False
    nav_point_id: str | None = None


class ItemClass(Message, tag="ITC"):
    """A class of item. Only the keys for counting ammunition and choosing a fire mode are read."""

    inventory_type: Reference = None
    pickup_type: str = ""
    item_category: str = "Other"
    uses_alt_ammo: bool | None = None
    pri_instant_hit: bool | None = None
    pri_fire_rate: float | None = None
    pri_ammo_per_fire: int | None = None
    pri_ammo_type: str | None = None
    pri_initial_amount: int | None = None
    pri_max_amount: int | None = None
    pri_max_range: float | None = None
    pri_damage: float | None = None
    pri_speed: float | None = None
    pri_damage_radius: float | None = None
    sec_ammo_type: str | None = None
    sec_max_amount: int | None = None
    amount: int | None = None
    super_heal: bool | None = None


class Configured(Message, tag="CONFCH"):
    id: str = ""
    bot_id: str = ""
    manual_spawn: bool = False
    auto_trace: bool = False
    invulnerable: bool = False
    name: str = ""
    speed_multiplier: float = 1.0
    rotation_rate: Rotator = Rotator(3072, 60000, 2048)
    vision_time: float = 0.25
    loc_update_multiplier: int = 5
    show_debug: bool = False
    show_focal_point: bool = False
    draw_trace_lines: bool = False
    synchronous_off: bool = False
    auto_pickup_off: bool = False
    sync_navpoints: bool = True
    vision_fov: float = field(default=85.0, name="VisionFOV")


class Inited(Message, tag="INITED"):
    bot_id: str = ""
    health_start: int = 100
    health_full: int = 100
    health_max: int = 199
    adrenaline_start: float = 0.0
    adrenaline_max: float = 100.0
    shield_strength_start: int = 0
    shield_strength_max: int = 150
    max_multi_jump: int = 1
    damage_scaling: float = 1.0
    ground_speed: float = 440.0
    water_speed: float = 220.0
    air_speed: float = 440.0
    ladder_speed: float = 200.0
    accel_rate: float = 2048.0
    jump_z: float = 340.0
    multi_jump_boost: float = 25.0
    max_fall_speed: float = 1200.0
    dodge_speed_factor: float = 1.5
    dodge_speed_z: float = 210.0
    air_control: float = 0.35


class Begin(Message, tag="BEG"):
    time: float = 0.0


class End(Message, tag="END"):
    time: float = 0.0


class Myself(Message, tag="SLF"):
    id: str = ""
    bot_id: str = ""
    vehicle: bool = False
    location: Vector | None = None
    rotation: Rotator = LEVEL
    velocity: Vector = ORIGIN
    name: str = ""
    team: int = NO_TEAM
    health: int = 100
    weapon: Reference = None
    """An inventory id, unlike `Player.weapon`."""
    shooting: bool = False
    armor: int = 0
    small_armor: int = 0
    adrenaline: int = 0
    crouched: bool = False
    walking: bool = False
    floor_location: Vector | None = None
    floor_normal: Vector = (0.0, 0.0, 1.0)
    combo: Reference = None
    u_damage_time: float = 0.0
    primary_ammo: int = 0
    secondary_ammo: int = 0
    alt_firing: bool | None = None


class Player(Message, tag="PLR"):
    id: str = ""
    spectator: bool = False
    rotation: Rotator | None = None
    location: Vector | None = None
    velocity: Vector | None = None
    name: str = ""
    team: int = NO_TEAM
    crouched: bool | None = None
    weapon: str | None = None
    """The weapon's class."""
    firing: int | None = None

    @property
    def position(self) -> Vector | None:
        """The same as `location`, under the name that the rest of Defilade uses."""
        return self.location

    @property
    def facing(self) -> Vector | None:
        """The direction in which the player looks, of length 1."""
        return self.rotation and self.rotation.direction


class Update(Message, tag="UPD"):
    loc: Vector | None = None
    rot: Rotator = LEVEL
    vel: Vector = ORIGIN


class Joined(Message, tag="JOIN"):
    id: str = ""
    name: str = ""


class Left(Message, tag="LEFT"):
    id: str = ""
    name: str = ""


class Damaged(Message, tag="DAM"):
    damage: int = 0
    """Health lost after armour."""
    damage_type: str = ""
    flaming: bool = False
    caused_by_world: bool = False
    direct_damage: bool = True
    bullet_hit: bool = False
    vehicle_hit: bool = False
    instigator: str | None = None
    """Named only if the attacker is in the bot's cone of view."""

    @property
    def is_by_a_weapon(self) -> bool:
        """Weapons' damage types are like `DamTypeRocket`, and the level's are like `Fell`."""
        return "damtype" in self.damage_type.lower()


class FastTraceResult(Message, tag="FTR"):
    id: str = ""
    start: Vector | None = field(default=None, name="From")
    to: Vector | None = None
    blocked: bool | None = field(default=None, name="Result")


class TraceResult(Message, tag="TRC"):
    id: str = ""
    start: Vector | None = field(default=None, name="From")
    to: Vector | None = None
    blocked: bool | None = field(default=None, name="Result")
    hit_id: Reference = None
    hit_location: Vector = ORIGIN
    hit_normal: Vector = ORIGIN


class RayResult(Message, tag="ATR"):
    id: str = ""
    start: Vector = field(default=ORIGIN, name="From")
    to: Vector = ORIGIN
    fast_trace: bool = False
    floor_correction: bool = False
    blocked: bool = field(default=False, name="Result")
    hit_normal: Vector = ORIGIN
    hit_location: Vector = ORIGIN
    trace_actors: bool = False
    hit_id: Reference = None


class Chat(Message, tag="VMS"):
    id: str = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


class TeamChat(Message, tag="VMT"):
    id: str = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


ControlMessage: Any = defstruct(
    "ControlMessage", CONTROL_VALUES, bases=(Message,), tag="CTRLMSG", module=__name__
)


class TeamChanged(Message, tag="TEAMCHANGE"):
    success: bool = False
    desired_team: int = 0


class Thrown(Message, tag="THROWN"):
    id: str = ""


class Alive(Message, tag="ALIVE"):
    time: float = 0.0


class Died(Message, tag="DIE"):
    killer: Reference = None
    damage_type: str = ""
    death_string: str = ""


class Pong(Message, tag="PONG"):
    time: float | None = None


class MapChange(Message, tag="MAPCHANGE"):
    map_name: str = ""


class Hit(Message, tag="HIT"):
    id: str = ""
    damage: int = 0
    damage_type: str = ""
    weapon_name: str = ""


class Killed(Message, tag="KIL"):
    id: str = ""
    killed_pawn: str = ""
    killer: Reference = None
    damage_type: str | None = None


class PlayerScore(Message, tag="PLS"):
    id: str = ""
    score: int = 0
    deaths: int = 0


class TeamScore(Message, tag="TES"):
    id: str = ""
    team: int = 0
    score: int = 0


class Projectile(Message, tag="PRJ"):
    id: str = ""
    impact_time: float = 0.0
    direction: Vector = ORIGIN
    speed: float = 0.0
    velocity: Vector = ORIGIN
    location: Vector | None = None
    origin: Vector | None = None
    """Where its shooter is now."""
    damage_radius: float = 0.0
    """Some classes that have no splash report one."""
    type: str = ""


class FlagInfo(Message, tag="FLG"):
    id: str = ""
    team: int = 0
    state: str = "Home"
    visible: bool | None = None
    location: Vector | None = None
    holder: str | None = None


class Noise(Message, tag="HRN"):
    source: str = ""
    """The actor that made it: a player for pain or a landing, but for a shot the weapon."""
    type: str = ""
    rotation: Rotator = LEVEL
    distance: float = 0.0


class PickupSound(Message, tag="HRP"):
    source: str = ""
    type: str = ""
    rotation: Rotator = LEVEL
    distance: float = 0.0


class PickedUp(Message, tag="IPK"):
    id: str = ""
    inventory_id: Reference = None
    location: Vector = ORIGIN
    amount: int = 0
    """The stated amount, not what the bot gained. It is 0 for a weapon with no pickup base."""
    amount_sec: int | None = None
    dropped: bool = False
    type: str = ""


class InventoryAdded(Message, tag="AIN"):
    """The bot has gained a weapon, or another item such as rounds for a weapon that it lacks."""

    id: str = ""
    type: str = ""
    pickup_type: str = ""


class WeaponChanged(Message, tag="CWP"):
    id: str = ""
    primary_ammo: int = 0
    secondary_ammo: int = 0
    type: str = ""


class WeaponPutAway(Message, tag="WUP"):
    id: str = ""
    primary_ammo: int = 0
    inventory_type: str = ""
    secondary_ammo: int = 0


class WallHit(Message, tag="WAL"):
    id: str = ""
    normal: Vector = ORIGIN
    location: Vector = ORIGIN


class Bumped(Message, tag="BMP"):
    id: str = ""
    location: Vector | None = None
    """Where the other actor is."""


class Landed(Message, tag="LAND"):
    hit_normal: Vector = (0.0, 0.0, 1.0)


class VolumeChanged(Message, tag="VCH"):
    """The bot's centre has entered another physics volume, which may be the level's default."""

    id: str = ""
    zone_velocity: Vector = ORIGIN
    zone_gravity: Vector = ORIGIN
    ground_friction: float = 0.0
    fluid_friction: float = 0.0
    terminal_velocity: float = 0.0
    water_volume: bool = False
    pain_causing: bool = False
    destructive: bool = False
    damage_per_sec: float = 0.0
    damage_type: Reference = None
    no_inventory: bool = False
    move_projectiles: bool = False
    neutral_zone: bool = False


class Restarted(Message, tag="GAMERESTART"):
    started: bool | None = None
    finished: bool | None = None


class PathStart(Message, tag="SPTH"):
    message_id: str = ""


class PathNode(Message, tag="IPTH"):
    route_id: str = ""
    location: Vector = ORIGIN


class Reachability(Message, tag="RCH"):
    id: str = ""
    reachable: bool = False
    start: Vector = field(default=ORIGIN, name="From")
    to: Vector | None = None


class MapName(Message, tag="IMAP"):
    name: str = ""
