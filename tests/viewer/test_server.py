"""Who is served, and what a live stream holds."""

import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest

import defilade
from defilade import DefiladeError
from defilade.viewer import limits
from defilade.viewer.events import MatchBegun, Note, Splash
from defilade.viewer.sandbox import Sandbox
from defilade.viewer.server import serving
from defilade.viewer.streams import LiveStream
from tests.support import two_ways

SETUP = {"start": [0, 440, 44], "goal": [1320, 440, 44], "profile": "shortest"}


@pytest.fixture(scope="module")
def port():
    sandbox = Sandbox(two_ways(), [defilade.load_profile("shortest")], ())
    with serving(sandbox.stream, 0, sandbox.plan) as address:
        assert urlsplit(address).hostname == "127.0.0.1"
        yield urlsplit(address).port


def ask(port, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


@pytest.mark.parametrize(("path", "body"), [("/", None), ("/events", None), ("/plan", SETUP)])
def test_a_foreign_host_or_origin_is_refused(port, path, body):
    assert ask(port, path, body, Origin=f"http://127.0.0.1:{port}")[0] == 200
    assert ask(port, path, body, Host=f"localhost:{port}")[0] == 200
    assert ask(port, path, body, Host=f"example.org:{port}")[0] == 403
    for origin in ("http://example.org", "null", f"http://127.0.0.1:{port + 1}"):
        assert ask(port, path, body, Origin=origin)[0] == 403


def test_no_file_that_a_request_names_is_read(port, tmp_path):
    (tmp_path / "mine.toml").write_text("[weights]")
    status, text = ask(port, "/plan", SETUP | {"profile": str(tmp_path / "mine.toml")})
    assert (status, "no profile" in text.lower() or "unknown profile" in text.lower()) == (
        400,
        True,
    )
    assert {ask(port, path)[0] for path in ("/main.js", "/../pyproject.toml")} == {404}


@pytest.mark.parametrize(
    "changes",
    [{"weights": {"cover": -1}}, {"weights": {"x": 1}}, {"start": [9e6, 0, 0]}, {"health": "a"}],
)
def test_a_bad_setup_gets_a_message(port, changes):
    assert ask(port, "/plan", SETUP | changes)[0] == 400


def test_a_page_that_shows_an_earlier_runs_map_is_told_to_reload(port):
    assert "Reload the page" in ask(port, "/plan", SETUP | {"map": "DM-Other"})[1]


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        number = busy.getsockname()[1]
        with (
            pytest.raises(DefiladeError, match=f"127.0.0.1:{number}"),
            serving(LiveStream(), number),
        ):
            pass


def kinds(lines):
    return [json.loads(line)["kind"] for line in lines.splitlines()]


def test_a_live_stream_stays_within_its_limit_and_a_late_page_gets_what_still_holds(monkeypatch):
    monkeypatch.setattr(limits, "LIVE_BYTES", 2000)
    stream = LiveStream()
    stream.begin(two_ways())
    for event in (MatchBegun("A game", "arena"), Note(0, 0, "old"), Note(1, 0, "current")):
        stream.add(event)
    early, _ = stream.since(0)
    for time in range(1000):
        stream.add(Splash(time, (0, 0, 0), 100))
    count, lines = stream.since(early)
    assert kinds(lines)[:4] == ["level", "match", "note", "splash"]
    assert (b"current" in lines, b'"old"' in lines, len(kinds(lines)) < 40) == (True, False, True)

    stream.add(Splash(1000, (0, 0, 0), 100))
    assert kinds(stream.since(count)[1]) == ["splash"]
    stream.begin(two_ways())
    assert kinds(stream.since(count + 1)[1]) == ["level"]
