"""Makes the page as one self-contained HTML file, either for a server or with a replay inside."""

import base64
import re
import zlib
from pathlib import Path

import jinja2

from defilade.base.errors import DefiladeError
from defilade.base.files import read_text, write_text
from defilade.base.limits import FILE_BYTES, check_count
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.viewer.events import ENCODER, Caption
from defilade.viewer.level import level_line

_PACKED = re.compile(r'<script class="packed"[^>]*>([^<]*)')
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("defilade.viewer", "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def live_page() -> str:
    return _TEMPLATES.get_template("viewer.html").render(packed=[])


def write_replay(
    world: TacticalMap, recording: bytes, path: Path, caption: Caption | None = None
) -> None:
    opening = level_line(world) + (ENCODER.encode(caption) + b"\n" if caption else b"")
    parts = (zlib.compress(opening), recording)
    packed = [base64.b64encode(part).decode() for part in parts]
    write_text(_TEMPLATES.get_template("viewer.html").render(packed=packed), path)


def read_replay(path: Path) -> bytes:
    """Returns the lines of the replay's stream."""
    if not (packed := _PACKED.findall(read_text(path))):
        raise DefiladeError("bad_value", f"{path} is not a replay.")
    lines = b""
    for part in packed:
        reader = zlib.decompressobj()
        try:
            lines += reader.decompress(base64.b64decode(part), FILE_BYTES)
        except (zlib.error, ValueError) as error:
            raise DefiladeError("bad_value", f"{path} is a damaged replay: {error}.") from error
        check_count(len(lines), FILE_BYTES - 1, "bytes of events in a replay")
        if not reader.eof or len(packed) < 2:
            raise DefiladeError("bad_value", f"{path} is a damaged replay: it was cut short.")
    return lines
