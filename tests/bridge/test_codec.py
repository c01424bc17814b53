"""The lines here follow the protocol's description, and were not made by the codec."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.codec import (
    decode_command,
    decode_message,
    encode_command,
    encode_message,
)
from defilade.bridge.gamebots.lines import LineBuffer, frame

NAV = (
    "NAV {Id DM-Foo.InventorySpot7} {Location 512.00,-64.00,-85.00} {Visible false} {InvSpot True}"
    " {Item DM-Foo.HealthCharger1} {ItemClass XPickups.HealthPack} {ItemSpawned True}"
)


def test_message_is_read_and_written_as_the_server_has_it():
    node = decode_message(NAV)
    assert (node.id, node.location) == ("DM-Foo.InventorySpot7", (512, -64, -85))
    assert (node.visible, node.inv_spot, node.door) == (False, True, None)
    assert encode_message(node) == NAV


@pytest.mark.parametrize("name", ["Big Bad Bot", "{Clan}Bob", "a}b", "x{", "Zoë"])
def test_players_name_may_hold_spaces_and_braces(name):
    player = decode_message(f"PLR {{Id p}} {{Name {name}}} {{Team 1}}")
    assert (player.name, player.team) == (name, 1)


def test_odd_lines_from_the_server_are_no_fault():
    assert decode_message("UNKNOWN PLAYER") == messages.Bare("UNKNOWN")
    assert decode_message("ZCB {Id DM-Foo.ZoneInfo0}") == messages.Bare("ZCB")
    assert decode_message("DIE {Killer None} {New 1}") == messages.Died()
    assert decode_message("SLF {Location 1,nan,3} {Health 7}") == messages.Myself(health=7)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("move {firstlocation 1,2,3}", commands.Move((1, 2, 3))),
        ("MOVE {FirstLocation 1 2 3}", commands.Move((1, 2, 3))),
        ("MOVE {FirstLocation 1,2, 3}", commands.Move((1, 3, 0))),
        ("MOVE {FirstLocation 6.1E-14,1.5E2,-0.0}", commands.Move((6.1e-14, 150, 0))),
        ("MOVE {FirstLocation 1,1,1} {FIRSTLOCATION 2,2,2}", commands.Move((1, 1, 1))),
        (" STOP", None),
        ("MOVE{FirstLocation 1,2,3}", None),
        ("INIT {Name } {Team junk}", commands.Init(team=0)),
        ("INIT {Name a}b} {Team 1}", commands.Init("a", 1)),
        ("INIT {Name a{Team 1}", commands.Init("a{Team 1", 1)),
        ("INIT {Broken} {Name a}", commands.Init()),
        ("INIT " + "{x 1} " * 32 + "{Name a}", commands.Init()),
        ("JUMP {DoubleJump true} {Delay 0.39}", commands.Jump(True, 0.39)),
        ("CONF {name a} {VisionTime 0.1}", commands.Configure(vision_time=0.1)),
    ],
)
def test_command_is_read_by_the_servers_rules(line, command):
    assert decode_command(line) == command


def test_commands_end_in_cr_lf_and_have_plain_decimals():
    line = encode_command(commands.Move((1e-14, -2, 3.5), focus_target="DM-Foo.Bot1"))
    assert frame([line]) == b"MOVE {FirstLocation 0,-2,3.50} {FocusTarget DM-Foo.Bot1}\r\n"


@given(st.text())
def test_no_text_can_add_a_command_or_an_argument(name):
    (line,) = LineBuffer().feed(frame([encode_command(commands.Init(name, 1))]))
    assert decode_command(line).team == 1
    assert line.count("{") == line.count("}") == 2


def test_line_feed_alone_ends_no_line():
    assert LineBuffer().feed(b"READY\n") == []


@given(st.lists(st.integers(0, 400)))
def test_lines_may_be_split_anywhere_across_reads(cuts):
    data, buffer, bounds = frame([NAV, "SNGP", NAV]), LineBuffer(), sorted(cuts)
    pieces = [data[a:b] for a, b in zip([0, *bounds], [*bounds, None], strict=True)]
    assert [line for piece in pieces for line in buffer.feed(piece)] == [NAV, "SNGP", NAV]


def test_endless_line_is_refused():
    with pytest.raises(DefiladeError, match="line of over"):
        LineBuffer().feed(b"x" * 100_000)


@given(st.sampled_from(["SLF", "NAV", "MOVE", "INIT"]), st.text("{} ,.-1eEnaLoctiTm"))
def test_any_line_decodes_to_its_own_type_on_one_side(kind, rest):
    decoded = decode_command(f"{kind} {rest}") or decode_message(f"{kind} {rest}")
    assert decoded.__struct_config__.tag == kind
