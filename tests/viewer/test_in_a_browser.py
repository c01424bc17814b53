"""The replay, the live views and the map view, as a user drives them."""

import json
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import defilade
from defilade.arena.rules.modes import Mode
from defilade.cli.background import running
from defilade.viewer.recorders.game_recorder import ArenaWatcher
from defilade.viewer.sandbox import Sandbox
from defilade.viewer.server import serving
from defilade.viewer.streams import LiveStream
from tests.support import arena, built_in, needs_program, two_ways
from tests.viewer.conftest import events_in

pytestmark = needs_program("chromium", "Chromium")
MARKUP = "<img src=x onerror=alert(1)></script>"


class Talker(defilade.ReferenceBot):
    def think(self):
        super().think()
        if self.has_flag:
            self.find_places("cover")
        self.note(MARKUP)


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    class Idle(defilade.Bot):
        def think(self):
            self.shoot(self.enemies[0] if self.enemies else None)

    options = {"mode": "ctf", "pairs": 1, "minutes": 1.5, "workers": 1, "progress": False}
    out = tmp_path_factory.mktemp("match")
    return defilade.match("CTF-Bastions", a_bot=Talker, b_bot=Idle, out=out, **options).replays[1]


def picture(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.getElementById('field').toDataURL()")


def now(page):
    picture(page)
    return float(page.input_value("#time"))


def saved_request(page, folder):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(folder / "request.json")
    return folder / "request.json"


def test_a_replay_needs_nothing_else_and_can_be_played_stepped_and_jumped_in(page, replay):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(replay.as_uri())
    expect(page.locator("#source")).to_contain_text("simulated arena, not in UT2004")
    expect(page.locator("#players tbody tr")).to_have_count(6)
    page.fill("#time", "61")
    expect(page.locator("#clock")).to_have_text("1:01")
    page.click("#forward")
    assert now(page) == 61.2
    page.keyboard.press("ArrowLeft")
    assert now(page) == 61
    page.select_option("#speed", "8")
    page.click("#play")
    page.wait_for_function("() => document.getElementById('time').valueAsNumber > 65")

    captures = [event for event in events_in(replay, "flag") if event["move"] == "captured"]
    assert len(captures) == sum(events_in(replay, "frame")[-1]["score"])
    capture = captures[0]
    page.select_option("#speed", "0.25")
    page.fill("#time", "0")
    page.click("#next-capture")
    assert capture["time"] - 2.1 < now(page) < capture["time"]
    page.fill("#time", f"{capture['time']:g}")
    expect(page.locator("#feed")).to_contain_text("captured Idle's flag")
    expect(page.locator("#score b").first).to_have_text("1")
    assert [url for url in fetched if not url.startswith(("data:", "blob:"))] == [replay.as_uri()]


def test_floors_layers_zoom_and_pan_each_change_the_picture(page, replay):
    page.goto(replay.as_uri())
    expect(page.locator("#level")).to_have_text("CTF-Bastions")
    pictures = [picture(page)]
    page.select_option("#layer", label="Visibility")
    expect(page.locator("#legend")).to_contain_text("share of the map that sees it")
    page.click("#fit")  # The legend has grown, and left the map less room.
    pictures.append(picture(page))
    page.mouse.move(400, 300)
    page.mouse.wheel(0, -300)
    page.wait_for_timeout(200)
    pictures.append(picture(page))
    page.mouse.down()
    page.mouse.move(300, 250)
    page.mouse.up()
    pictures.append(picture(page))
    page.click("#fit")
    assert picture(page) == pictures[1]
    page.select_option("#floor", "0")
    assert len({*pictures, picture(page)}) == 5


def test_the_page_says_why_a_bot_turned_aside_and_plan_gives_that_route(
    page, replay, run, tmp_path
):
    page.goto(replay.as_uri())
    page.click("#players >> text=A-1")
    expect(page.locator("#next-detour")).to_be_enabled()
    page.fill("#time", "80")
    expect(page.locator("#note")).to_have_text(f"It says: “{MARKUP}”")
    page.click("#last-detour")
    expect(page.locator("#why")).to_contain_text("out of its way to")
    expect(page.locator("#changed")).to_contain_text("because")
    request = saved_request(page, tmp_path)
    saved = json.loads(request.read_text())
    code, out, errors = run("plan", request, "--json")
    assert (code, errors, json.loads(out)["waypoints"]) == (0, "", saved["waypoints"])
    assert saved["earlier"]


def test_the_arenas_live_view_catches_up_when_it_is_reloaded(page):
    stream = LiveStream()
    with serving(stream, 0) as address, arena(built_in(), spectator=ArenaWatcher(stream)) as server:
        server.game.spawn(server.game.join(MARKUP, 0, []))
        page.goto(address)
        expect(page.locator("#players tbody")).to_contain_text(MARKUP)
        page.wait_for_function("() => document.getElementById('time').valueAsNumber > 5")
        page.reload()
        expect(page.locator("#players tbody")).to_contain_text(MARKUP)
        assert now(page) > 4
        page.fill("#time", "1")
        expect(page.locator("#clock")).to_have_text("0:01")
        page.click("#live")
        page.wait_for_function("() => document.getElementById('time').valueAsNumber > 5")
        page.close()


@contextmanager
def playing(caplog, **options):
    done = threading.Event()
    with arena(built_in(), Mode.TEAM, speed=4) as server, caplog.at_level("INFO", "defilade"):
        options |= {"server": f"127.0.0.1:{server.port}", "view": 0, "until": done.is_set}
        with running(lambda: defilade.play(Talker(), Talker(), **options), done.set):
            while not (said := [m for m in caplog.messages if m.startswith("Watch it at")]):
                done.wait(0.05)
            yield said[0].split()[-1]


@pytest.mark.parametrize("is_served", [False, True])
def test_play_shows_what_its_bots_know_and_think(page, caplog, service, is_served, run, tmp_path):
    options = {"planner": service} if is_served else {"maps": [built_in()]}
    with playing(caplog, **options) as address:
        page.goto(address)
        expect(page.locator("#source")).to_contain_text("as far as our bots know it")
        page.wait_for_function("() => document.getElementById('time').valueAsNumber > 6")
        page.click("#play")
        page.click("#players >> text=Defilade-2")
        expect(page.locator("#costs")).to_contain_text("Running time")
        request = saved_request(page, tmp_path)
        page.close()
    code, _, errors = run("plan", "DM-Cloisters", "--request", request)
    assert (code, "another route" in errors) == (0, False)


def test_on_a_bare_map_a_weight_moves_the_route(page, run, tmp_path):
    world = two_ways()
    sandbox = Sandbox(world, [defilade.load_profile("shortest")], ())
    with serving(sandbox.stream, 0, sandbox.plan) as address:
        page.goto(address)
        expect(page.locator("#setup")).to_contain_text("A click places")
        field = page.locator("#field").bounding_box()
        for across, down in ((0.15, 0.5), (0.85, 0.5), (0.5, 0.15)):  # A, C and X.
            page.mouse.click(field["width"] * across, field["y"] + field["height"] * down)
        expect(page.locator("#why")).to_have_text("It takes the shortest route.")
        page.fill("input[name=line_of_fire]", "0.8")
        expect(page.locator("#why")).to_contain_text("in an enemy's line of fire")
        request = saved_request(page, tmp_path)
    defilade.save_map(world, tmp_path / "map.tacmap")
    out = run("plan", tmp_path / "map.tacmap", "--request", request, "--json")[1]
    assert json.loads(out)["waypoints"] == [f"DM-Test.{name}" for name in "ADEFC"]


def test_a_squads_routes_are_shown_together(page, tmp_path):
    options = {"mode": "assault", "pairs": 1, "workers": 1, "progress": False}
    replay = defilade.match("DM-Cloisters", out=tmp_path, **options).replays[1]
    assert {route["squad"] for route in events_in(replay, "route")} >= {"attackers"}
    page.goto(replay.as_uri())
    page.keyboard.press("Space")  # The replay may not be unpacked yet.
    page.wait_for_selector("#players tbody tr")
    page.fill("#time", "1")
    expect(page.locator("#squad")).to_have_text("It is in the squad “attackers”, with A-2, A-3.")
    expect(page.locator("#legend")).to_contain_text("its squad's routes")
    squads_pixels = """() => {
        const field = document.getElementById('field');
        const { data } = field.getContext('2d').getImageData(0, 0, field.width, field.height);
        return data.filter((red, at) => red === 0x01 && data[at + 1] === 0x66).length;
    }"""
    assert page.evaluate(squads_pixels) > 200
