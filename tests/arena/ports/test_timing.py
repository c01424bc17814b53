"""When commands take effect and `UPD` comes: protocol trap 18."""

import pytest

from defilade.arena.ports.timing import USUAL_TIMING, Timing
from tests.arena.wire import Table
from tests.support import two_ways


def running_bot(timing):
    table = Table(two_ways(), timing)
    bot = table.join("A")
    bot.lines()
    bot.say(f"MOVE {{FirstLocation {table.text('C')}}}")
    return table, bot


@pytest.mark.parametrize(("timing", "ticks"), [(Timing(0), 0), (USUAL_TIMING, 1), (Timing(3), 3)])
def test_command_takes_effect_after_the_delay(timing, ticks):
    table, bot = running_bot(timing)
    table.wait(0.5)
    assert [any(update.vel) for update in bot.all("UPD")].index(True) == ticks


def test_server_without_updates_still_sends_batches():
    table, bot = running_bot(Timing(sends_updates=False))
    table.wait(1)
    kinds = bot.kinds()
    assert (kinds.count("UPD"), kinds.count("SLF")) == (0, 4)


def test_fast_game_sends_fewer_updates_and_batches_a_game_second():
    table, bot = running_bot(Timing(update_ticks=4))
    table.wait(4)
    kinds = bot.kinds()
    assert (kinds.count("UPD"), kinds.count("SLF")) == (20, 4)
