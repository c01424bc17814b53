"""Writes our own maps in other programs' formats, so that the readers are tested without theirs."""

import struct

import numpy as np

from defilade.arena.ports import level_export
from defilade.bridge.gamebots.codec import encode_message

# As Pogamut's RawNavMeshFile reads it: vertices, then polygons that count them from 0.
NAVMESH = "v 0 0 0\nv 99 0 0\nv 0 99 0\np 0 1 2\n"


def handshake_text(graph):
    blocks = (level_export.waypoint_block, level_export.mover_block, level_export.item_block)
    lines = [encode_message(message) for block in blocks for message in block(graph)]
    return "\n".join(["HELLO_BOT", "SHS", f"NFO {{Level {graph.name}}}", *lines, "EHS", ""])


def obj_text(triangles):
    vertices = [f"v {x} {y} {z}" for x, y, z in triangles.reshape(-1, 3).tolist()]
    faces = [f"f {i + 1} {i + 2} {i + 3}" for i in range(0, len(vertices), 3)]
    return "\n".join([*vertices, *faces, ""])


def matrix_bytes(world, name=None):
    """A Java serialisation stream with the fields of Pogamut's VisibilityMatrix."""
    names, sight = [waypoint.name for waypoint in world.graph.waypoints], world.sight
    entries = b"".join(
        _object("java.lang.Integer", [("I", "value", struct.pack(">i", index))])
        + _object(
            "VisibilityLocation",
            [
                *(("D", axis, struct.pack(">d", v)) for axis, v in zip("xyz", point, strict=True)),
                ("L", "navPoint1Id", _string(names[a])),
                ("L", "navPoint2Id", b"\x70" if a == b else _string(names[b])),
            ],
        )
        for index, (point, (a, b)) in enumerate(zip(sight.points, sight.between, strict=True))
    )
    sizes = b"\x77\x08" + struct.pack(">ii", 16, len(sight.points))
    locations = b"\x73" + _class("java.util.HashMap", [], flags=3) + sizes + entries + b"\x78"
    rows = [_object("java.util.BitSet", [("[", "bits", _longs(row))]) for row in sight.bits]
    matrix = _object("BitMatrix", [("[", "matrix", _array("[Ljava.util.BitSet;", rows))])
    fields = [
        ("L", "locations", locations),
        ("L", "mapName", _string(name or world.name)),
        ("L", "matrix", matrix),
    ]
    return b"\xac\xed\x00\x05" + _object("VisibilityMatrix", fields)


def _longs(row):
    words = np.frombuffer(row.tobytes().ljust(-(-len(row) // 8) * 8, b"\0"), "<i8")
    return _array("[J", [struct.pack(">q", word) for word in np.trim_zeros(words, "b")])


def _utf(text):
    return struct.pack(">H", len(text)) + text.encode()


def _string(text):
    return b"\x74" + _utf(text)


def _class(name, fields, flags=2):
    signatures = {"L": _string("Ljava/lang/Object;"), "[": _string("[J")}
    listed = b"".join(c.encode() + _utf(field) + signatures.get(c, b"") for c, field, _ in fields)
    header = _utf(name) + bytes(8) + struct.pack(">BH", flags, len(fields))
    return b"\x72" + header + listed + b"\x78\x70"


def _object(name, fields):
    return b"\x73" + _class(name, fields) + b"".join(value for *_, value in fields)


def _array(name, items):
    return b"\x75" + _class(name, []) + struct.pack(">i", len(items)) + b"".join(items)
