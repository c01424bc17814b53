import pytest

from tests.arena.wire import Table
from tests.support import CELL, drawn_map, on_links, two_ways


def test_handshake_has_the_servers_blocks_in_order():
    bot = Table(drawn_map("A.B", "A>B")).connect()
    assert bot.lines() == ["HELLO_BOT"]
    bot.say("READY")
    assert " ".join(bot.kinds()) == (
        "SHS NFO SMUT EMUT SITC ITC ITC ITC EITC SNAV NAV SNGP INGP ENGP NAV SNGP ENGP ENAV"
        " SMOV EMOV SINV EINV SPLR EPLR EHS"
    )
    bot.say("INIT")
    assert bot.kinds()[:3] == ["CONFCH", "INITED", "SPW"]
    bot.say("READY")
    bot.say("INIT")
    assert bot.lines() == []


def test_batch_comes_four_times_a_second_with_five_updates_to_each():
    table = Table(two_ways())
    bot = table.join("A")
    table.wait(2)
    kinds = bot.kinds()
    assert (kinds.count("BEG"), kinds.count("SLF"), kinds.count("UPD")) == (8, 8, 40)


def test_pawn_runs_to_both_points_at_440_then_stops_dead():
    table = Table(on_links(two_ways()))
    bot = table.join("A")
    bot.say(f"MOVE {{FirstLocation {table.text('D')}}} {{SecondLocation {table.text('E')}}}")
    table.wait(1.5)
    assert bot.position() == pytest.approx((CELL, 4 * CELL, 44))
    table.wait(3)
    update = bot.all("UPD")[-1]
    assert (update.loc, update.vel) == ((3 * CELL, 4 * CELL, 44), (0, 0, 0))


@pytest.mark.parametrize("world", [two_ways, lambda: on_links(two_ways())])
def test_move_finds_no_path_round_a_wall(world):
    table = Table(world())
    bot = table.join("B")
    bot.say(f"MOVE {{FirstLocation {table.text('E')}}}")
    table.wait(8)
    assert bot.position()[1] < 3 * CELL


def test_player_is_reported_only_in_line_of_sight_and_not_behind():
    table = Table(two_ways())
    watcher = table.join("B")
    for place in "CEA":
        table.join(place, f"{{Name at-{place}}}")
    table.wait(0.25)
    assert [player.name for player in watcher.all("PLR")] == ["at-C"]


def test_others_hear_of_a_bot_joining_and_leaving():
    table = Table(two_ways())
    first = table.join("A")
    assert "JOIN" not in first.kinds()
    table.join("B").say("DISCONNECT")
    assert first.kinds() == ["JOIN", "LEFT"]
