"""What the feed tells of flags, from the frames alone."""

import json

import pytest

from defilade.viewer.events import DrawnFlag, Frame, MatchBegun
from defilade.viewer.recorders.match_log import MatchLog
from defilade.viewer.streams import LiveStream
from tests.support import two_ways


@pytest.mark.parametrize(
    ("frames", "moves"),
    [
        ([("held", None, 0), ("held", 4, 0), ("held", None, 0)], ["taken"]),
        (
            [("held", 4, 0), ("dropped", None, 0), ("home", None, 0)],
            ["taken", "dropped", "returned"],
        ),
        ([("held", 4, 0), ("home", None, 1)], ["taken", "captured"]),
        ([("held", 4, 0), ("held", 5, 1)], ["taken", "captured", "taken"]),
    ],
)
def test_each_move_of_a_flag_is_told_once(frames, moves):
    log = MatchLog(stream := LiveStream(), two_ways(), MatchBegun("A game", "bots"))
    for time, (state, holder, captures) in enumerate([("home", None, 0), *frames]):
        flag = DrawnFlag(0, state, (0, 0, 0), None, holder)
        log.time = time
        log.add_frame(Frame(time, [], [], [], [flag], [0, captures], {}), [])
    events = map(json.loads, stream.since(0)[1].splitlines())
    assert [event["move"] for event in events if event["kind"] == "flag"] == moves
