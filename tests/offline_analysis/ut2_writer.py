"""Writes small Unreal packages, from the format's description."""

import struct
from itertools import pairwise

import numpy as np

FLOOR = [(-999, -999, 0), (999, -999, 0), (999, 999, 0), (-999, 999, 0)]
SCREEN = [(0, -500, 0), (0, 500, 0), (0, 0, 900)]


def compact(value):
    size = abs(value)
    data = [(0x80 if value < 0 else 0) | (0x40 if size > 0x3F else 0) | size & 0x3F]
    size >>= 6
    while size:
        data.append((0x80 if size > 0x7F else 0) | size & 0x7F)
        size >>= 7
    return bytes(data)


def listed(items):
    return compact(len(items)) + b"".join(items)


def floats(*values):
    return struct.pack(f"<{len(values)}f", *values)


class Ref(int):
    pass


class Rotator(tuple):
    pass


class Writer:
    """A property's type follows from its Python value. `Name_3` is element 3 of an array."""

    def __init__(self, version=128):
        self.version = version
        self.names, self.imports, self.exports, self.actors = ["None"], [], [], []
        self.info = self.actor("LevelInfo", "LevelInfo0")

    def imported(self, path):
        outer = 0
        for part in path.split("."):
            self.imports.append(
                self._name("Core") * 2 + struct.pack("<i", outer) + self._name(part)
            )
            outer = -len(self.imports)
        return Ref(outer)

    def add(self, class_path, name, body=b"", outer=0, **properties):
        path = class_path if "." in class_path else f"Engine.{class_path}"
        self.exports.append([self.imported(path), name, outer, properties, body])
        return Ref(len(self.exports))

    def actor(self, class_path, name, **properties):
        self.actors.append(self.add(class_path, name, **properties))
        return self.actors[-1]

    def set(self, ref, **properties):
        self.exports[ref - 1][3].update(properties)

    def chain(self, *nodes):
        self.set(self.info, NavigationPointList=nodes[0])
        for node, following in pairwise(nodes):
            self.set(node, nextNavigationPoint=following)

    def link(self, start, end, flags=1):
        sizes = {"CollisionRadius": 72, "CollisionHeight": 100}
        spec = self.add("ReachSpec", "Spec", Start=start, End=end, reachFlags=flags, **sizes)
        self.exports[start - 1][3].setdefault("PathList", []).append(spec)
        return spec

    def model(self, polygons, flags=None, zones=()):
        """Each polygon's back leads to the next, as in a convex solid.

        `zones` has the `ZoneInfo` in front of each polygon. Zone 0 is behind them all.
        """
        points, nodes = [], []
        for surface, polygon in enumerate(polygons):
            normal = np.cross(*np.subtract(polygon[1:3], polygon[0]))
            normal = normal / np.linalg.norm(normal)
            back = surface + 1 if surface + 1 < len(polygons) else -1
            indices = compact(len(points)) + compact(surface) + compact(back) + compact(-1) * 4
            sides = bytes([0, surface + 1 if zones else 0, len(polygon)])
            plane = floats(*normal, normal @ polygon[0])
            nodes.append(plane + bytes(9) + indices + bytes(16) + sides + bytes(20))
            points += polygon
        surfaces = [b"\0" + struct.pack("<I", f) + bytes(26) for f in flags or [0] * len(polygons)]
        corners = [compact(index) + b"\0" for index in range(len(points))]
        lists = ([], [floats(*point) for point in points], nodes, surfaces, corners)
        zone_table = struct.pack("<2i", 0, len(zones) + 1)
        zone_table += b"".join(compact(ref) + bytes(20) for ref in (0, *zones))
        return self.add("Model", "Model", bytes(41) + b"".join(map(listed, lists)) + zone_table)

    def cube(self, half):
        """A brush round the origin, with its faces outward."""
        faces = []
        for axis in range(3):
            face = np.roll([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)], axis, axis=1) * half
            faces += [face.tolist(), (-face[::-1]).tolist()]
        return self.model(faces)

    def mesh(self, name, triangles, sections=None, hull=0, **properties):
        vertices = [floats(*corner, 0, 0, 1) for triangle in triangles for corner in triangle]
        faces = [
            (3 * i, 3 * i + 1, 3 * i + 2, section)
            for i, section in enumerate(sections or [0] * len(triangles))
        ]
        if self.version < 126:
            collision = listed([bytes(64) + b"".join(map(compact, face)) for face in faces])
        else:
            collision = b"\0" + listed([struct.pack("<4H", *face) for face in faces])
        empty_stream, one_set = bytes(5), listed([listed([bytes(8)]) + bytes(8)])
        body = bytes(41) + listed([bytes(14)]) + bytes(25) + listed(vertices) + bytes(4)
        body += empty_stream * 2 + one_set + empty_stream * 2 + compact(hull) + collision
        return self.add("StaticMesh", name, body, **properties)

    def height_map(self, heights):
        pixels = np.array(heights, "<u2")
        image = bytes(4) + compact(pixels.nbytes) + pixels.tobytes()
        size = struct.pack("<2i2B", pixels.shape[1], pixels.shape[0], 0, 0)
        return self.add("Texture", "Heights", listed([image + size]), Format=b"\x0a")

    def level(self, model):
        refs = b"".join(map(compact, [*self.actors, 0]))
        counts = struct.pack("<2i", *[len(self.actors) + 1] * 2)
        self.add("Level", "myLevel", counts + refs + bytes(13) + compact(model))
        return self.package()

    def package(self):
        objects, table = b"", b""
        for ref, (class_ref, name, outer, properties, body) in enumerate(self.exports, start=1):
            state = compact(class_ref) * 2 + bytes(12) + compact(-1) if ref in self.actors else b""
            data = state + self._properties(properties) + body
            table += compact(class_ref) + b"\0" + struct.pack("<i", outer) + self._name(name)
            table += struct.pack("<I", 0x02000000 if state else 0)
            table += compact(len(data)) + compact(36 + len(objects))
            objects += data
        names = b"".join(compact(len(n) + 1) + n.encode() + bytes(5) for n in self.names)
        at = 36 + np.cumsum([len(objects), len(names), len(table)])
        counts = (len(self.names), at[0], len(self.exports), at[1], len(self.imports), at[2])
        header = struct.pack("<IHHI6I", 0x9E2A83C1, self.version, 29, 0, *counts)
        return header + objects + names + table + b"".join(self.imports)

    def _name(self, name):
        if name not in self.names:
            self.names.append(name)
        return compact(self.names.index(name))

    def _properties(self, properties):
        data = b""
        for key, value in properties.items():
            name, _, index = key.partition("_")
            kind, payload = self._value(value)
            high_bit = 0x80 if value is True or index else 0
            data += self._name(name) + bytes([kind | 0x60 | high_bit])
            data += (self._name("Struct") if kind == 10 else b"") + struct.pack("<H", len(payload))
            data += (bytes([int(index)]) if index else b"") + payload
        return data + self._name("None")

    def _value(self, value):
        match value:
            case bool():
                return 3, b""
            case bytes():
                return 1, value
            case Ref():
                return 5, compact(value)
            case int():
                return 2, struct.pack("<i", value)
            case float():
                return 4, floats(value)
            case Rotator():
                return 10, struct.pack("<3i", *value)
            case tuple():
                return 10, floats(*value)
            case dict():
                return 10, self._properties(value)
            case list():
                return 9, listed([self._value(item)[1] for item in value])
