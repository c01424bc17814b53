import base64
import json
import re
import shutil
import zlib

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.experiments.conftest import quick_map, short  # noqa: F401

LAPTOP = {"width": 1366, "height": 700}
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    """A page in a real browser. An error in its console, or a dialog, fails the test."""
    faults = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=LAPTOP)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("dialog", lambda dialog: faults.append(dialog))
        yield page
    assert not faults


def events_in(replay, kind=None):
    parts = re.findall(r'class="packed"[^>]*>([^<]*)<', replay.read_text(encoding="utf-8"))
    text = b"".join(zlib.decompress(base64.b64decode(part)) for part in parts)
    return [event for event in map(json.loads, text.splitlines()) if kind in (None, event["kind"])]
