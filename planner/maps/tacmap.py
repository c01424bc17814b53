"""The `.tacmap` file: a zip of one JSON manifest and plain arrays. See docs/tacmap.md."""

import io
import logging
import lzma
import math
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

from defilade.base.errors import DefiladeError
from defilade.base.files import read_bytes, replacing
from defilade.base.limits import FILE_BYTES, check_count
from defilade.planner import limits
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.graph import Graph, Link, Mover, Pickup, Way, Waypoint
from defilade.planner.maps.links.link_rules import misjudged_links
from defilade.planner.maps.sight.sight import Sight
from defilade.planner.maps.tactical_map import TacticalMap

FORMAT_VERSION = 2
_MOST_MANIFEST_BYTES = 64 * 2**20
_MANIFEST = "tacmap.json"
_WITH_SHORTCUTS = "with_shortcuts/"
"""The folder in which a file of format 1 that has shortcuts keeps its full per-link arrays."""
_OUTDATED = (
    "Analyse this map again: an earlier Defilade barred walks into jump spots, and allowed jumps"
    " that are too high."
)


class _Version(msgspec.Struct):
    format: int


class _Manifest(_Version):
    name: str
    arrays: list[str]
    origin: dict[str, str]
    warnings: tuple[str, ...]
    waypoints: tuple[Waypoint, ...]
    links: tuple[Link, ...]
    pickups: tuple[Pickup, ...]
    movers: tuple[Mover, ...]
    missing_ways: tuple[Way, ...]
    hazards: Hazards = Hazards()
    shortcuts: tuple[Link, ...] = ()


def write_tacmap(world: TacticalMap, path: Path) -> None:
    with replacing(path) as file:
        file.write(encode_tacmap(world))


def read_tacmap(path: Path) -> TacticalMap:
    world = decode_tacmap(read_bytes(path), str(path))
    if warning := age_warning(world):
        logging.getLogger("defilade").warning("%s: %s", path, warning)
    return world


def age_warning(world: TacticalMap) -> str | None:
    """Returns why a stored map should be analysed again, or None."""
    return next((warning for warning in world.warnings if warning.startswith(_OUTDATED)), None)


def encode_tacmap(world: TacticalMap) -> bytes:
    graph = world.graph
    folders = {
        "sight": vars(world.sight),
        "geometry": vars(world.geometry) if world.geometry else {},
        "scores": world.scores,
        "link_scores": world.link_scores,
    }
    arrays = {
        f"{folder}/{name}": array
        for folder, held in folders.items()
        for name, array in held.items()
    }
    manifest = _Manifest(
        arrays=list(arrays),
        format=FORMAT_VERSION,
        name=graph.name,
        origin=dict(world.origin),
        warnings=world.warnings,
        waypoints=graph.waypoints,
        links=graph.all_links,
        pickups=graph.pickups,
        movers=graph.movers,
        missing_ways=world.missing_ways,
        hazards=world.hazards,
        shortcuts=graph.shortcuts,
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:

        def add(name: str, data: bytes) -> None:
            # A bare ZipInfo has a fixed date, so that one analysis always gives one file.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(_MANIFEST, msgspec.json.encode(manifest))
        for name, array in arrays.items():
            buffer = io.BytesIO()
            np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
            add(f"{name}.npy", buffer.getvalue())
    return file.getvalue()


def decode_tacmap(data: bytes, path: str) -> TacticalMap:
    if _MANIFEST.encode() not in data or not data.startswith(b"PK"):
        message = f"{path} is not a .tacmap file. `defilade analyze` makes one."
        raise DefiladeError("bad_tacmap", message)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Reader(archive, path).read(path)
    except NotImplementedError as error:
        message = f"{path} is zipped in a way that Python cannot read ({error})."
        raise DefiladeError("bad_tacmap", f"{message} Zip it with Deflate.") from error
    except (
        *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
        *(msgspec.MsgspecError, KeyError, ValueError, SyntaxError, OverflowError, TokenError),
    ) as error:
        message = f"{path} is damaged or cut short ({error}). Analyse the map again."
        raise DefiladeError("bad_tacmap", message) from error


class _Reader:
    """Checks every shape and index, since compiled code does not."""

    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        self._archive = archive
        self._members = _members(archive, path)
        self._array_names: list[str] = []
        unpacked = sum(member.file_size for member in archive.infolist())
        check_count(unpacked, 2 * FILE_BYTES, "bytes in the unpacked .tacmap")

    def read(self, path: str) -> TacticalMap:
        size = self._members[_MANIFEST].file_size
        check_count(size, _MOST_MANIFEST_BYTES, f"bytes in the {_MANIFEST} of {path}")
        text = self._archive.read(self._members[_MANIFEST])
        version = msgspec.json.decode(text, type=_Version).format
        if not 1 <= version <= FORMAT_VERSION:
            message = f"{path} has format {version}, and this Defilade reads 1 to {FORMAT_VERSION}."
            raise DefiladeError("unsupported_version", f"{message} Upgrade Defilade.")
        manifest = msgspec.json.decode(text, type=_Manifest)
        self._array_names = manifest.arrays
        for name in manifest.arrays:
            _require(f"{name}.npy" in self._members, f"{name}.npy is missing")
        graph = _checked_graph(manifest)
        top = _WITH_SHORTCUTS if version == 1 and graph.shortcuts else ""
        return TacticalMap(
            graph=graph,
            sight=self._sight(graph, top),
            scores=self._scores("scores/", len(graph.waypoints)),
            link_scores=self._scores(f"{top}link_scores/", len(graph.links)),
            geometry=self._geometry(graph),
            origin=manifest.origin,
            warnings=_with_age_warning(manifest.warnings, graph),
            missing_ways=manifest.missing_ways,
            hazards=manifest.hazards,
        )

    def _sight(self, graph: Graph, top: str) -> Sight:
        points = self._array("sight/points", np.float32, (None, 3))
        count, waypoint_count = len(points), len(graph.waypoints)
        check_count(count, limits.SIGHT_POINTS, "sight points")
        between = self._array("sight/between", np.int32, (count, 2))
        first = self._array(f"{top}sight/first_sample", np.int32, (len(graph.links) + 1,))
        samples = self._array(f"{top}sight/samples", np.int32, (int(first[-1]),))
        is_waypoint = np.flatnonzero(between[:, 0] == between[:, 1])
        _require(np.array_equal(is_waypoint, np.arange(waypoint_count)), "waypoints out of order")
        _require(_within(between, 0, waypoint_count) and _within(samples, 0, count), "bad index")
        _require(first[0] == 0 and _within(np.diff(first.astype(np.int64)), 2, 2**31), "bad link")
        bits = self._array("sight/bits", np.uint8, (count, (count + 7) // 8))
        return Sight(points, between, bits, first, samples)

    def _scores(self, folder: str, count: int) -> dict[str, NDArray[np.float32]]:
        names = [name.removeprefix(folder) for name in self._array_names if name.startswith(folder)]
        scores = {name: self._array(folder + name, np.float32, (count,)) for name in names}
        _require(all((values >= 0).all() for values in scores.values()), "a negative score")
        return scores

    def _geometry(self, graph: Graph) -> Geometry | None:
        if "geometry/triangles" not in self._array_names:
            return None
        triangles = self._array("geometry/triangles", np.float32, (None, 3, 3))
        check_count(len(triangles), limits.TRIANGLES, "triangles")
        mover = self._array("geometry/mover", np.int32, (len(triangles),))
        _require(_within(mover, -1, len(graph.movers)), "bad index")
        return Geometry(triangles, self._array("geometry/blocks", np.uint8, mover.shape), mover)

    def _array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
        with self._archive.open(self._members[f"{name}.npy"]) as member:
            _require(np.lib.format.read_magic(member) == (1, 0), f"{name} has a foreign header")
            found, transposed, found_type = np.lib.format.read_array_header_1_0(member)
            sizes = zip(found, shape, strict=False)
            fits = len(found) == len(shape) and all(want in (size, None) for size, want in sizes)
            _require(fits and found_type == dtype and not transposed, f"{name} has the wrong form")
            array = np.frombuffer(member.read(), found_type).reshape(found).copy()
        if dtype == np.float32:
            _require(_within(array, -limits.COORDINATE, limits.COORDINATE), f"{name} out of range")
        return array


def _members(archive: zipfile.ZipFile, path: str) -> dict[str, zipfile.ZipInfo]:
    """Returns the zip's members, by their names relative to the manifest's folder.

    A map that was unzipped and zipped again may have gained a top folder and stray files, and
    Windows PowerShell writes names with backslashes.
    """
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    manifests = [name for name in members if name.rpartition("/")[2] == _MANIFEST]
    if len(manifests) > 1:
        raise DefiladeError("bad_tacmap", f"{path} holds {len(manifests)} maps. Zip each alone.")
    _require(bool(manifests), f"{_MANIFEST} is missing")
    top = manifests[0].removesuffix(_MANIFEST)
    return {name[len(top) :]: member for name, member in members.items() if name.startswith(top)}


def _with_age_warning(warnings: tuple[str, ...], graph: Graph) -> tuple[str, ...]:
    """Sight is stored only along usable links, so a misjudged link cannot be mended here."""
    if not (count := len(misjudged_links(graph))):
        return warnings
    return tuple(dict.fromkeys((*warnings, f"{_OUTDATED} Links affected: {count}.")))


def _checked_graph(manifest: _Manifest) -> Graph:
    count = len(manifest.waypoints)
    check_count(count, limits.WAYPOINTS, "waypoints")
    links = (*manifest.links, *manifest.shortcuts)
    check_count(len(links), limits.LINKS, "links")
    is_added = [waypoint.is_added for waypoint in manifest.waypoints]
    _require(count > 0 and not is_added[0], "no waypoints")
    _require(is_added == sorted(is_added), "added waypoints out of order")
    for waypoint in manifest.waypoints:
        _require(math.hypot(*waypoint.position) < 2 * limits.COORDINATE, "bad position")
    for link in links:
        _require(0 <= link.start < count and 0 <= link.end < count, "a link to nowhere")
        _require(0 <= link.seconds < limits.COORDINATE, "bad travel time")
        for hop in link.hops or ():
            numbers = (*hop.take_off, *hop.landing, hop.clearance, *(hop.aim or ()))
            _require(max(map(abs, numbers)) < 2 * limits.COORDINATE, "bad hop")
    added = {(link.start, link.end) for link in manifest.shortcuts}
    is_apart = added.isdisjoint((link.start, link.end) for link in manifest.links)
    _require(is_apart and len(added) == len(manifest.shortcuts), "a shortcut repeats a link")
    for way in manifest.missing_ways:
        _require(0 <= way.start < count and 0 <= way.end < count, "a way to nowhere")
    for pickup in manifest.pickups:
        _require(pickup.waypoint is None or 0 <= pickup.waypoint < count, "a pickup from nowhere")
    parts = (manifest.waypoints, manifest.links, manifest.pickups, manifest.movers)
    return Graph(manifest.name, *parts, manifest.shortcuts)


def _within(values: NDArray[Any], low: float, stop: float) -> bool:
    return bool(((values >= low) & (values < stop)).all())


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
