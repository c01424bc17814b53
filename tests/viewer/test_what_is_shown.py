"""What the page says of a route, a player and a profile is true, at any size and by keyboard."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import defilade
from defilade import BotState, Participant, Simulation
from defilade.arena.game import Game
from defilade.arena.rules.modes import Mode
from defilade.offline_analysis.inspection.plots.lettering import wrapped
from defilade.viewer.recorders.game_recorder import ArenaWatcher
from defilade.viewer.sandbox import Sandbox
from defilade.viewer.server import serving
from defilade.viewer.streams import LiveStream
from tests.support import arena, built_in, drawn_map, needs_program, two_ways
from tests.viewer.conftest import events_in

in_a_browser = needs_program("chromium", "Chromium")
WIDTHS = pytest.mark.parametrize("width", [1280, 800, 390])


def fork():
    """From S to G is 4 s by H, which has health, and 6 s by A, which has armour."""
    pickups = {"H": "XPickups.HealthPack", "A": "XPickups.SuperShieldPack"}
    return drawn_map("S...H...G\n.#######.\nB...A...C", "S-H-G S-B-A-C-G", pickups)


def test_the_shortest_routes_own_pickups_count():
    profile = defilade.Profile({}, {"health": 2.0, "armor": 10.0})
    state = BotState("S", health=50, time=100)
    route = defilade.Planner(fork(), profile).plan(state, ["G"], explain=True)
    worths = {p.type: (p.route, p.shortest) for p in route.explanation.pickups}
    assert worths == {"XPickups.HealthPack": (0, 2), "XPickups.SuperShieldPack": (20, 0)}


def test_time_in_view_is_given_at_a_weight_of_zero():
    world = drawn_map("A...B...C", "A-B-C")
    route = defilade.Planner(world, "shortest").plan(
        BotState("A", enemies=["B"]), ["C"], explain=True
    )
    assert route.explanation.seconds_in_view == pytest.approx((4, 4), abs=0.01)
    assert 0 < route.explanation.damage_by_known.route < route.expected_damage


def test_a_changed_profile_is_the_one_with_the_other_name(short, tmp_path):
    options = short | {"b": "balanced", "set": {"line_of_fire": 3}}
    replay = defilade.match("DM-Cloisters", out=tmp_path, **options).replays[1]
    sides = {event["player"]: event["side"] for event in events_in(replay, "player")}
    used = {(sides[route["player"]], route["profile"]) for route in events_in(replay, "route")}
    assert used == {(0, "balanced with line_of_fire=3"), (1, "balanced")}


def test_a_second_command_gives_its_bots_other_names():
    with arena(built_in()) as server:
        server.game.join("Defilade-1", 0, [])
        bot = defilade.ReferenceBot()
        defilade.play(bot, server=f"127.0.0.1:{server.port}", until=lambda: server.game.time > 5)
    assert bot.name == "Defilade-1b"


@in_a_browser
def test_a_free_for_all_has_a_colour_for_each_player_and_namesakes_are_told_apart(page):
    stream, game = LiveStream(), Game(built_in(), Mode.DUEL)
    for _ in range(4):
        game.add_stock_bot("Twin")
    ArenaWatcher(stream)(game)
    with serving(stream, 0) as address:
        page.goto(address)
        names = page.locator("#players tbody button span")
        expect(names).to_have_text(["Twin", "Twin (2)", "Twin (3)", "Twin (4)"])
        assert len(set(names.evaluate_all("all => all.map(name => name.style.color)"))) == 4
        page.close()


class Walker(defilade.Bot):
    def think(self):
        self.go_to("G")
        if self.time > 1:
            self.respawn()


@in_a_browser
def test_a_dead_bot_has_no_route(page, tmp_path):
    red = [Participant(Walker, "S", respawns=False), Participant("stock", "C")]
    game = Simulation(fork(), red, replay=True)
    game.step(3)
    game.save_replay(tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    page.click("#player-0")
    page.fill("#time", "0.6")
    expect(page.locator("#why")).to_be_visible()
    page.fill("#time", "2")
    expect(page.locator("#idle")).to_have_text("It is dead.")
    expect(page.locator("#why")).to_have_count(0)


@contextmanager
def map_view(page, world):
    sandbox = Sandbox(world, [defilade.load_profile("balanced")], ())
    with serving(sandbox.stream, 0, sandbox.plan) as address:
        page.goto(address)
        expect(page.locator("#setup")).to_contain_text("A click places")
        yield


def click_map(page, across, down):
    field = page.locator("#field").bounding_box()
    page.mouse.click(field["x"] + field["width"] * across, field["y"] + field["height"] * down)


@in_a_browser
def test_a_click_off_the_level_is_refused_and_a_reload_keeps_the_marks_and_weights(page):
    with map_view(page, two_ways()):
        click_map(page, 0.15, 0.5)
        click_map(page, 0.85, 0.5)
        page.fill("input[name=line_of_fire]", "0.8")
        expect(page.locator(".slider.changed")).to_have_count(1)
        page.reload()
        expect(page.locator(".slider.changed output")).to_have_text("25")
        expect(page.locator("#why")).to_have_text("It takes the shortest route.")
        for _ in range(4):
            page.click("#zoom-out")
        click_map(page, 0.02, 0.5)
        expect(page.locator("#fault")).to_contain_text("no mark was put there")


@in_a_browser
def test_a_teleport_is_not_drawn_as_a_run(page):
    world = drawn_map("A.T...........U.B", "A-T T~U U-B")
    green_in_the_middle = """() => {
        const field = document.getElementById('field');
        const middle = [field.width * 0.4, 0, field.width * 0.2, field.height];
        const { data } = field.getContext('2d').getImageData(...middle);
        return data.filter((red, at) => at % 4 === 0 && red === 0 && data[at + 1] === 0x9e).length;
    }"""
    with map_view(page, world):
        click_map(page, 0.08, 0.5)
        click_map(page, 0.92, 0.5)
        expect(page.locator("#why")).to_be_visible()
        assert page.evaluate(green_in_the_middle) < 100  # A run would be 4 pixels by 190.


@in_a_browser
def test_the_map_view_works_by_keyboard_alone(page):
    with map_view(page, drawn_map("A.B.C", "A-B-C")):
        while page.evaluate("document.activeElement.id") != "field":
            page.keyboard.press("Tab")
        for key in ("Enter", *["ArrowRight"] * 8, "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#costs tbody tr").first).to_contain_text("1.0")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    name = "とても長い名前のプロファイル" * 3 + "_and_a_long_name_too" * 3
    profile = defilade.Profile({"exposure": 1.0}, name=name)
    options = {"pairs": 1, "minutes": 0.5, "workers": 1, "progress": False, "ablate": True}
    return defilade.match("DM-Cloisters", a=profile, out=tmp_path_factory.mktemp("run"), **options)


@in_a_browser
def test_a_replay_works_by_keyboard_alone(page, played):
    page.goto(played.replays[1].as_uri())
    page.locator("#links").press("Space")
    expect(page.locator("#links")).to_be_checked()
    expect(page.locator("#play")).to_have_text("Play")
    page.locator("#play").press("Space")
    while page.evaluate("document.activeElement.id") != "player-0":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_be_visible()
    assert page.evaluate("document.activeElement.id") == "player-0"


@in_a_browser
@WIDTHS
def test_nothing_is_cut_off(page, played, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(played.report.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.click("text=Watch match 1")
    page.click("#player-0")
    field = page.locator("#field").bounding_box()
    assert min(field["width"], field["height"]) > 200
    for control in page.locator("button:visible, select:visible, input:visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= width - box["width"]


def test_every_replay_of_a_study_is_linked(quick_map, short, tmp_path):
    options = short | {"replay": "all"}
    results = [
        defilade.sweep(quick_map, "exposure", [1, 2], out=tmp_path / "a", **options),
        defilade.round_robin(quick_map, ["shortest", "cautious"], out=tmp_path / "b", **options),
        defilade.match(quick_map, ablate=True, out=tmp_path / "c", **options),
        defilade.match(quick_map, opponent="stock", out=tmp_path / "d", **short),
    ]
    for result in results:
        files = list((result.report.parent / "replays").iterdir())
        assert len(files) >= 2
        assert all(file.name in result.report.read_text(encoding="utf-8") for file in files)


@pytest.mark.parametrize(
    ("options", "is_only_the_profile"),
    [({}, True), ({"a_skill": 6}, False), ({"b": "balanced", "set": {"line_of_fire": 3}}, True)],
)
def test_the_report_says_that_only_the_profile_differs_when_that_is_so(
    short, tmp_path, options, is_only_the_profile
):
    result = defilade.match("DM-Cloisters", out=tmp_path, replay="none", **short | options)
    page = result.report.read_text(encoding="utf-8")
    assert ("only the profile" in page) == is_only_the_profile
    assert ("the profile balanced with line_of_fire=3" in page) == ("set" in options)


def test_a_users_profile_with_a_shipped_name_is_not_described_as_the_shipped_one(short, tmp_path):
    (own := tmp_path / "cautious.toml").write_text("format = 1\n[weights]")
    result = defilade.match(
        "DM-Cloisters", out=tmp_path / "run", replay="none", **short | {"a": own}
    )
    page = result.report.read_text(encoding="utf-8")
    assert "shortest takes the quickest way" in page
    assert "cautious takes" not in page


def test_a_sweeps_report_says_where_it_came_from(short, tmp_path):
    options = short | {"seed": 77, "replay": "none"}
    result = defilade.sweep("DM-Cloisters", "line_of_fire", [0, 1], out=tmp_path, **options)
    page = result.report.read_text(encoding="utf-8")
    assert f"Played on DM-Cloisters. Defilade {defilade.__version__}" in page
    assert "seed 77: <code>defilade.sweep(" in page


def test_a_long_name_keeps_its_end_in_a_plot():
    name = "a very long name for a bot " * 4
    assert wrapped(f"{name}v1").endswith("v1")
    assert wrapped(f"{name}v1").count("\n") == 1
