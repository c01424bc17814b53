"""A level's waypoints, links, pickups and movers."""

from collections.abc import Iterator, Sequence

from defilade.offline_analysis.sources.readers.ut2.package import Export
from defilade.planner.maps.graph import Graph, Link, Mover, Pickup, Reach, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph
from defilade.ut2004.game import Vector
from defilade.ut2004.items import item_of, stock_amount

# A mod's class does not name its parent, so it is known by a word in its name or by a property.
_KINDS = (
    (WaypointKind.FLAG_BASE, ("flagbase",), ()),
    (WaypointKind.DOMINATION_POINT, ("dompoint", "dominationpoint"), ()),
    (WaypointKind.ITEM, ("inventoryspot",), ("markedItem", "myPickupBase")),
    (WaypointKind.START, ("playerstart",), ()),
    (WaypointKind.DOOR, (), ("MyDoor", "DoorTag")),
    (WaypointKind.LIFT_CENTER, ("liftcenter",), ("LiftOffset",)),
    (WaypointKind.LIFT_EXIT, ("liftexit",), ("MyLift",)),
    (WaypointKind.MARKER, ("aimarker",), ("markedScript",)),
    (WaypointKind.JUMP_PAD, ("jumppad",), ("JumpVelocity", "JumpTarget")),
    (WaypointKind.JUMP_DESTINATION, ("jumpdest",), ()),
    (WaypointKind.JUMP_SPOT, ("jumpspot",), ("NumUpstreamPaths",)),
    (WaypointKind.TELEPORTER, ("teleporter",), ("URL",)),
)
# What each pickup base spawns, and how far above itself.
_BASES = {
    "healthcharger": ("XPickups.HealthPack", 45),
    "superhealthcharger": ("XPickups.SuperHealthPack", 60),
    "shieldcharger": ("XPickups.ShieldPack", 45),
    "supershieldcharger": ("XPickups.SuperShieldPack", 60),
    "udamagecharger": ("XPickups.UDamagePack", 60),
    "wildcardbase": ("XPickups.HealthPack", 50),  # The weakest item that it may hold.
}
_ODD_WEAPON_PICKUPS = {"ONSGrenadeLauncher": "ONSGrenadePickup", "TransLauncher": "Transpickup"}
_UPSTREAM_SLOTS = 8


def chained_nodes(level_info: Export) -> list[Export]:
    nodes: dict[int, Export] = {}
    node = level_info.follow("NavigationPointList")
    while node and node.ref not in nodes:
        nodes[node.ref] = node
        node = node.follow("nextNavigationPoint")
    return list(nodes.values())


def find_movers(actors: Sequence[Export], nodes: Sequence[Export]) -> list[Export]:
    served = {node.properties.ref(name) for node in nodes for name in ("MyLift", "MyDoor")}
    return [actor for actor in actors if actor.class_name.endswith("mover") or actor.ref in served]


def read_graph(
    name: str, actors: Sequence[Export], nodes: Sequence[Export], movers: Sequence[Export]
) -> Graph:
    indices = {node.ref: index for index, node in enumerate(nodes)}
    return build_graph(
        name,
        [_waypoint(node) for node in nodes],
        [link for node in nodes for link in _links(node, indices)],
        list(_pickups(actors, nodes)),
        [_mover(mover) for mover in movers],
    )


def _rounded(vector: Vector) -> Vector:
    """Returns the vector to two decimals, as GameBots sends it, so both sources give one graph."""
    return round(vector[0], 2), round(vector[1], 2), round(vector[2], 2)


def _kind(node: Export) -> WaypointKind:
    if node.class_name == "door":
        return WaypointKind.DOOR
    for kind, words, telltales in _KINDS:
        if any(w in node.class_name for w in words) or any(t in node.properties for t in telltales):
            return kind
    return WaypointKind.PATH


def _waypoint(node: Export) -> Waypoint:
    properties, kind = node.properties, _kind(node)
    team = None
    if kind is WaypointKind.FLAG_BASE:
        team = int("blue" in node.class_name)
    elif kind is WaypointKind.START:
        team = int(properties.number("TeamNumber"))
        kind = kind if properties.flag("bEnabled", True) else WaypointKind.PATH
    launch = _rounded(properties.vector("JumpVelocity", (0, 0, 1200)))
    return Waypoint(
        name=node.name,
        position=_rounded(properties.vector("Location")),
        kind=kind,
        team=team,
        mover=node.package.name_of(properties.ref("MyLift") or properties.ref("MyDoor")) or None,
        lift_jump=properties.flag("bLiftJumpExit"),
        launch_velocity=launch if kind is WaypointKind.JUMP_PAD else None,
    )


def _links(node: Export, indices: dict[int, int]) -> Iterator[Link]:
    is_off = _kind(node) is WaypointKind.TELEPORTER and not node.properties.flag("bEnabled", True)
    for ref in node.properties.refs("PathList"):
        spec = node.package.export(ref).properties if ref > 0 else None
        if spec is None or spec.ref("End") not in indices:
            continue
        end, reach = node.package.export(spec.ref("End")).properties, int(spec.number("reachFlags"))
        if _carries_to(node, node.package.export(spec.ref("End"))):
            reach |= Reach.SPECIAL.value  # Which flags real maps give such links is unconfirmed.
        slots = [slot for slot in range(_UPSTREAM_SLOTS) if end.ref("UpstreamPaths", slot) == ref]
        yield Link(
            start=indices[node.ref],
            end=indices[spec.ref("End")],
            reach=reach | Reach.PROSCRIBED.value if is_off and reach & Reach.SPECIAL else reach,
            radius=spec.number("CollisionRadius"),
            half_height=spec.number("CollisionHeight"),
            launch_velocity=_rounded(end.vector("NeededJump", index=slots[0])) if slots else None,
            double_jump=end.flag("bForceDoubleJump"),
            translocator_only=end.flag("bOnlyTranslocator"),
        )


def _carries_to(node: Export, end: Export) -> bool:
    """Returns whether `end` is where this jump pad or teleporter sends a pawn."""
    destination = node.properties.text("URL").lower()
    is_named = bool(destination) and destination == end.properties.name("Tag").lower()
    return is_named or node.properties.ref("JumpTarget") == end.ref


def _pickups(actors: Sequence[Export], nodes: Sequence[Export]) -> Iterator[Pickup]:
    """Yields the pickups of the item spots, and then those placed since the paths were built."""
    marked = set()
    for index, node in enumerate(nodes):
        base = node.follow("myPickupBase")
        if holder := base or node.follow("markedItem"):
            marked.add(holder.ref)
            if pickup := _pickup(holder, index, is_base=base is not None):
                yield pickup
    for actor in actors:
        is_base = actor.class_name.removeprefix("new") in (*_BASES, "xweaponbase", "weaponbase")
        is_loose = actor.ref not in marked and (is_base or item_of(actor.class_name))
        if is_loose and (pickup := _pickup(actor, None, is_base=is_base)):
            yield pickup


def _pickup(holder: Export, waypoint: int | None, *, is_base: bool) -> Pickup | None:
    package, properties = holder.package, holder.properties
    x, y, z = properties.vector("Location")
    if is_base:
        item, rise = _BASES.get(holder.class_name.removeprefix("new"), ("", 50))
        z += properties.number("SpawnHeight", rise)
        if weapon := package.path_of(properties.ref("WeaponType")):
            pickup_class = _ODD_WEAPON_PICKUPS.get(weapon[-1], f"{weapon[-1]}Pickup")
            item = ".".join([*weapon[:-1], pickup_class])
        elif held := package.path_of(properties.ref("PowerUp") or properties.ref("PickupClasses")):
            item = ".".join(held)
    else:
        item = ".".join(package.path_of(holder.class_ref))
    if not item:
        return None
    return Pickup(holder.name, item, _rounded((x, y, z)), waypoint, stock_amount(item))


def _mover(mover: Export) -> Mover:
    properties = mover.properties
    rest, last = int(properties.number("KeyNum")), int(properties.number("NumKeys", 2)) - 1
    start, stop = (properties.vector("KeyPos", index=key) for key in (rest, 0 if rest else last))
    return Mover(
        name=mover.name,
        position=_rounded(properties.vector("Location")),
        move_seconds=round(abs(properties.number("MoveTime", 1)) * max(last, 1), 2),
        open_seconds=round(abs(properties.number("StayOpenTime", 4)), 2),
        travel=_rounded((stop[0] - start[0], stop[1] - start[1], stop[2] - start[2])),
    )
