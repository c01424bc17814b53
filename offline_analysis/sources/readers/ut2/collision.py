"""What stops rays and pawns in a level."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.limits import check_count
from defilade.offline_analysis.sources.readers.ut2 import shapes
from defilade.offline_analysis.sources.readers.ut2.library import (
    PARSE_ERRORS,
    Library,
    UnavailableError,
)
from defilade.offline_analysis.sources.readers.ut2.model import Model
from defilade.offline_analysis.sources.readers.ut2.package import Export
from defilade.offline_analysis.sources.readers.ut2.placement import place_brush, place_mesh
from defilade.planner import limits
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.ut2004.game import Vector

_BRUSH, _STATIC_MESH = 3, 8
_RAYS = Blocks.SIGHT | Blocks.SHOTS


class _Defaults(NamedTuple):
    """A class's defaults, which the map does not store."""

    collides: bool = False
    is_world: bool = False
    stops_rays: bool = True
    draw_type: int = 0


_MESH_ACTOR = _Defaults(collides=True, is_world=True, draw_type=_STATIC_MESH)
_BY_CLASS = {
    "staticmeshactor": _MESH_ACTOR,
    "blockingvolume": _Defaults(collides=True, is_world=True, stops_rays=False, draw_type=_BRUSH),
    "hitscanblockingvolume": _Defaults(collides=True, draw_type=_BRUSH),
}
_MOVER = _Defaults(collides=True, is_world=True)
_PAWN_CLASSES = {"actor", "pawn", "unrealpawn", "xpawn"}
_NEVER_SOLID = {"brush", "camera", "antiportalactor", "staticmeshinstance", "light"}


class CollisionReader:
    def __init__(self, library: Library) -> None:
        self.unavailable: Counter[str] = Counter()
        """The number of solid actors that are left out, for each missing or unreadable package."""
        self.left_out_at: list[Vector] = []
        """The positions of the actors that are left out."""
        self.undecided = 0
        """The number of actors with a mesh whose class is unknown, and so might be solid."""
        self._library = library
        self._meshes: dict[int, shapes.MeshShape] = {}

    def read(self, model: Model, actors: Sequence[Export], movers: Sequence[Export]) -> Geometry:
        triangles, is_solid, is_sky = model.shape()
        parts = [
            Geometry.of(triangles[is_solid & ~is_sky]),
            Geometry.of(triangles[is_solid & is_sky], Blocks.ALL | Blocks.SKY),
        ]
        mover_indices, count = {mover.ref: index for index, mover in enumerate(movers)}, 0
        for actor in actors:
            mover = mover_indices.get(actor.ref, -1)
            try:
                for placed, blocks in self._solids(actor, is_mover=mover >= 0):
                    parts.append(Geometry.of(placed, blocks, mover))
                    check_count(count := count + len(placed), limits.TRIANGLES, "triangles")
            except UnavailableError as error:
                self.unavailable[str(error)] += 1
                self.left_out_at.append(actor.properties.vector("Location"))
        return Geometry.joined(parts)

    def _solids(self, actor: Export, *, is_mover: bool) -> Iterator[tuple[Doubles, Blocks]]:
        if actor.class_name in _NEVER_SOLID:
            return
        properties = actor.properties
        if "TerrainMap" in properties:
            texture = self._library.resolve(properties.ref("TerrainMap"), "Texture")
            try:
                terrain = shapes.terrain_shape(actor, texture)
            except PARSE_ERRORS as error:
                fault = f"{texture.package.path.stem} (its height map {texture.name} is unreadable)"
                raise UnavailableError(fault) from error
            yield terrain, Blocks.ALL | Blocks.ONE_SIDED
            return
        defaults = _MOVER if is_mover else _BY_CLASS.get(actor.class_name, _Defaults())
        if not (blocks := _what_it_blocks(actor, defaults)):
            is_unknown = defaults == _Defaults() and "bCollideActors" not in properties
            self.undecided += (
                is_unknown and "StaticMesh" in properties and "myMarker" not in properties
            )
            return
        draw_type = properties.number("DrawType", defaults.draw_type)
        if properties.flag("bUseCylinderCollision"):
            size = properties.number("CollisionRadius", 1), properties.number("CollisionHeight", 1)
            yield shapes.cylinder_shape(*size) + np.array(properties.vector("Location")), blocks
        elif draw_type in (0, _STATIC_MESH) and (ref := properties.ref("StaticMesh")):
            for_rays, for_pawns = self._mesh(ref)
            uses = [(for_rays, blocks & _RAYS), (for_pawns, blocks & Blocks.PAWNS)]
            for shape, use in [(for_rays, blocks)] if for_rays is for_pawns else uses:
                if use:
                    yield place_mesh(shape, properties), use
        elif draw_type in (0, _BRUSH) and (brush := actor.follow("Brush")):
            yield place_brush(Model(brush).shape().triangles, properties), blocks

    def _mesh(self, ref: int) -> shapes.MeshShape:
        if ref not in self._meshes:
            mesh = self._library.resolve(ref, "StaticMesh")
            try:
                self._meshes[ref] = shapes.mesh_shape(mesh)
            except PARSE_ERRORS as error:
                if ref > 0:
                    raise
                # Older packages may lay a mesh out differently. The rest of the map is still good.
                raise UnavailableError(f"{mesh.package.path.stem} (unreadable)") from error
        return self._meshes[ref]


def _what_it_blocks(actor: Export, defaults: _Defaults) -> Blocks:
    flag, blocks = actor.properties.flag, Blocks(0)
    if not flag("bCollideActors", defaults.collides):
        return blocks
    is_world = flag("bWorldGeometry", defaults.is_world)
    blocks_actors = flag("bBlockActors", defaults.collides)
    if flag("bBlockZeroExtentTraces", defaults.stops_rays) and (is_world or blocks_actors):
        blocks |= _RAYS if is_world else Blocks.SHOTS
    stopped = {
        actor.package.name_of(ref).lower() for ref in actor.properties.refs("BlockedClasses")
    }
    stops_pawns = not flag("bClassBlocker") or bool(stopped & _PAWN_CLASSES)
    if blocks_actors and flag("bBlockNonZeroExtentTraces", True) and stops_pawns:
        blocks |= Blocks.PAWNS
    return blocks
