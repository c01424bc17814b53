"""The page as one piece of HTML that needs no other: for a server, or with a replay inside."""

import base64
import zlib
from pathlib import Path

import jinja2

from experiments.viewer.level import level_line
from planner.files import replacing
from planner.maps.tactical_map import TacticalMap

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("experiments.viewer", "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def live_page() -> str:
    return _TEMPLATES.get_template("viewer.html").render(packed=[])


def write_replay(world: TacticalMap, recording: bytes, path: Path) -> None:
    parts = (zlib.compress(level_line(world)), recording)
    packed = [base64.b64encode(part).decode() for part in parts]
    with replacing(path) as file:
        file.write(_TEMPLATES.get_template("viewer.html").render(packed=packed).encode())
