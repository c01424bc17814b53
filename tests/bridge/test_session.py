import pytest

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.codec import decode_message, encode_command
from defilade.bridge.gamebots.commands import Init
from defilade.bridge.gamebots.session import Batch, BotSession, Entered, Finished

HANDSHAKE = """SHS
NFO {Gametype BotCTFGame} {Level CTF-Foo} {RedBaseLocation 400.00,0.00,10.00}
SNAV
NAV {Id CTF-Foo.PathNode0} {Location 0.00,0.00,0.00} {Visible false}
SNGP
INGP {Id CTF-Foo.xRedFlagBase0} {Flags 1} {CollisionR 72} {CollisionH 100}
ENGP
NAV {Id CTF-Foo.xRedFlagBase0} {Location 400.00,0.00,0.00} {Visible false} {JumpSpot True}
SNGP
ENGP
ENAV
EHS"""
JOINED = "CONFCH {Id b_CONFCH} {BotId b}\nINITED {BotId b}"


def hear(session, text):
    """The events that the lines cause, and the commands sent in answer."""
    events = [session.receive(decode_message(line)) for line in text.split("\n")]
    sent = [encode_command(command) for command in session.outbox]
    session.outbox.clear()
    return [event for event in events if event is not None], sent


def playing():
    session = BotSession(Init("Scout"))
    hear(session, f"HELLO_BOT\n{HANDSHAKE}\n{JOINED}")
    return session


def test_handshake_goes_ready_then_init_and_yields_the_graph():
    session = BotSession(Init("Scout", 0))
    assert hear(session, "HELLO_BOT") == ([], ["READY"])
    assert hear(session, HANDSHAKE) == ([], ["INIT {Name Scout} {Team 0}"])
    (entered,), _ = hear(session, JOINED)
    assert isinstance(entered, Entered)
    assert [(w.name, w.kind, w.team) for w in entered.graph.waypoints] == [
        ("PathNode0", "path", None),
        ("xRedFlagBase0", "flag_base", 0),
    ]
    assert [(link.start, link.end) for link in entered.graph.links] == [(0, 1)]


def test_password_is_given_with_no_second_ready():
    session = BotSession(Init(), "secret")
    _, sent = hear(session, f"HELLO_BOT\nPASSWORD {{BlockedByIP x}}\nPASSWDOK\n{HANDSHAKE}")
    assert sent == ["READY", "PASSWORD {Password secret}", "INIT"]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("HELLO_BOT {ServerFull True}", "server_full"),
        ("HELLO_CONTROL_SERVER", "wrong_port"),
        ("HELLO_BOT\nPASSWORD {BlockedByIP x}", "password_needed"),
        ("HELLO_BOT\nPASSWDWRONG", "wrong_password"),
    ],
)
def test_refusal_is_named(lines, code):
    with pytest.raises(DefiladeError) as raised:
        hear(BotSession(Init()), lines)
    assert raised.value.code == code


def test_batch_is_one_event_and_others_pass_through():
    events, _ = hear(playing(), "SPW\nBEG {Time 2.50}\nSLF {Health 80}\nEND {Time 2.50}")
    assert events == [decode_message("SPW"), Batch(2.5, [decode_message("SLF {Health 80}")])]


def test_repeated_fin_finishes_once():
    events, _ = hear(playing(), "MAPCHANGE {MapName DM-Bar}\nFIN\nFIN")
    assert events[1:] == [Finished()]
