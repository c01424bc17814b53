"""A level's physics volumes and the KillZ of its zones."""

from collections.abc import Sequence

from msgspec.structs import replace

from defilade.offline_analysis.sources.readers.ut2.model import Model
from defilade.offline_analysis.sources.readers.ut2.package import Export
from defilade.offline_analysis.sources.readers.ut2.placement import place_brush, place_brush_tree
from defilade.planner.maps.collision.bsp import BspTree
from defilade.planner.maps.collision.hazards import INSIDE, OUTSIDE, Hazards, KillZ, Volume

_DEFAULT_KILL_Z = -10_000.0  # ZoneInfo
_KILL_Z_LAVA = 1  # Actor.eKillZType

# The defaults in each class's script, which a map does not store.
_PLAIN = Volume("")
_DEADLY = replace(_PLAIN, causes_pain=True, is_destructive=True, destroys_pickups=True)
_WATER = replace(_PLAIN, is_water=True, fluid_friction=2.4)
_LAVA = replace(_DEADLY, damage_per_second=40.0, damage_type="Engine.FellLava", fluid_friction=4.0)
_BY_CLASS = {
    "physicsvolume": _PLAIN,
    "watervolume": _WATER,
    "lavavolume": _LAVA,
    "xfallingvolume": replace(_DEADLY, damage_per_second=100.0, damage_type="Engine.Fell"),
    "convoyphysicsvolume": replace(_PLAIN, kills_on_entry=True),
    "pressurevolume": replace(_PLAIN, damage_type="Gameplay.Depressurized"),
    "ioncannonkillvolume": _PLAIN,
    "karmaboostvolume": _PLAIN,
    "laddervolume": _PLAIN,
}
# A mod's class does not name its parent, so it is known by its name's end or by a property.
_TELLTALES = ("NextPhysicsVolume", "bPainCausing", "DamagePerSec", "bWaterVolume", "Gravity")


def read_hazards(model: Model, actors: Sequence[Export]) -> Hazards:
    """Returns the volumes and KillZ. `model` is the level's BSP, and `actors[0]` its LevelInfo."""
    default_volume = Hazards().default_volume
    volumes = []
    for actor in actors:
        if actor.class_name == "defaultphysicsvolume":
            default_volume = _with_stored_properties(default_volume, actor)
        elif volume := _placed_volume(actor):
            volumes.append(volume)
    kill_zs, zones = _kill_zones(model, level_info=actors[0])
    return Hazards(tuple(volumes), default_volume, kill_zs, zones)


def _placed_volume(actor: Export) -> Volume | None:
    """Returns the actor as a physics volume, or None if it is not one that a pawn can enter."""
    defaults = _defaults_of(actor)
    brush = actor.follow("Brush") if defaults else None
    if defaults is None or brush is None or not actor.properties.flag("bCollideActors", True):
        return None
    model = Model(brush)
    corners = place_brush(model.shape().triangles, actor.properties).reshape(-1, 3)
    tree = model.tree(lambda cell: INSIDE if cell.is_solid else OUTSIDE)
    shape = place_brush_tree(tree, actor.properties)
    if shape is None or not len(corners):
        return None
    low = tuple(corners.min(axis=0).tolist())
    high = tuple(corners.max(axis=0).tolist())
    return replace(_with_stored_properties(defaults, actor), shape=shape, low=low, high=high)


def _defaults_of(actor: Export) -> Volume | None:
    """Returns the defaults of the actor's class, or None if it is no physics volume."""
    if actor.class_name in _BY_CLASS:
        return _BY_CLASS[actor.class_name]
    for class_name, defaults in _BY_CLASS.items():
        if actor.class_name.endswith(class_name):
            return defaults
    return _PLAIN if any(name in actor.properties for name in _TELLTALES) else None


def _with_stored_properties(defaults: Volume, actor: Export) -> Volume:
    stored = actor.properties
    damage_type = defaults.damage_type
    if "DamageType" in stored:
        damage_type = ".".join(actor.package.path_of(stored.ref("DamageType"))) or None
    return replace(
        defaults,
        name=actor.name,
        priority=int(stored.number("Priority", defaults.priority)),
        causes_pain=stored.flag("bPainCausing", defaults.causes_pain),
        damage_per_second=stored.number("DamagePerSec", defaults.damage_per_second),
        damage_type=damage_type,
        spares_the_airborne=_is_in_a_soft_zone(actor),
        is_neutral=stored.flag("bNeutralZone"),
        is_water=stored.flag("bWaterVolume", defaults.is_water),
        gravity=stored.vector("Gravity", defaults.gravity),
        zone_velocity=stored.vector("ZoneVelocity"),
        ground_friction=stored.number("GroundFriction", defaults.ground_friction),
        fluid_friction=stored.number("FluidFriction", defaults.fluid_friction),
        terminal_velocity=stored.number("TerminalVelocity", defaults.terminal_velocity),
        is_destructive=stored.flag("bDestructive", defaults.is_destructive),
        destroys_pickups=stored.flag("bNoInventory", defaults.destroys_pickups),
        moves_projectiles=stored.flag("bMoveProjectiles"),
    )


def _is_in_a_soft_zone(actor: Export) -> bool:
    region = actor.properties.nested("Region")
    zone = region.ref("Zone") if region else 0
    return zone > 0 and actor.package.export(zone).properties.flag("bSoftKillZ")


def _kill_zones(model: Model, level_info: Export) -> tuple[tuple[KillZ, ...], BspTree]:
    """Returns the different KillZs of a level, and the tree that says where each holds."""
    infos = [level_info.package.export(ref) if ref else level_info for ref in model.zone_actors()]
    by_zone = [_kill_z(info) for info in infos or [level_info]]
    kill_zs = tuple(dict.fromkeys(by_zone))
    return kill_zs, model.tree(lambda cell: kill_zs.index(by_zone[cell.zone]))


def _kill_z(zone_info: Export) -> KillZ:
    stored = zone_info.properties
    is_lava = stored.number("KillZType") == _KILL_Z_LAVA
    return KillZ(
        height=stored.number("KillZ", _DEFAULT_KILL_Z),
        damage_type="Engine.FellLava" if is_lava else "Engine.Fell",  # Pawn.FellOutOfWorld
        is_soft=stored.flag("bSoftKillZ"),
    )
