from contextlib import contextmanager

import pytest

from defilade import BotState, Client, DefiladeError
from defilade.cli.background import running
from defilade.planner.service import server as server_module
from defilade.planner.service.handler import Handler
from defilade.planner.service.keys import client_keys, service_keys
from defilade.planner.service.server import Server
from tests.support import SAMPLES, letters, two_ways


@contextmanager
def guarded(folder):
    handler = Handler([two_ways()])
    with (
        Server("tcp://127.0.0.1:*", service_keys(folder)) as server,
        running(lambda: server.run(handler.answer), server.stop),
    ):
        yield server.endpoint


def test_only_the_holder_of_the_clients_key_is_served(tmp_path):
    own, forged = tmp_path / "client.key", tmp_path / "other" / "client.key"
    service_keys(tmp_path), service_keys(forged.parent)
    # It knows the service's public key, which alone would let it encrypt.
    forged.write_bytes(forged.read_bytes().replace(client_keys(forged).peer, client_keys(own).peer))
    with guarded(tmp_path) as endpoint:
        for key in (None, forged):
            with Client(endpoint, 0.5, key) as client, pytest.raises(DefiladeError, match="a key"):
                client.ping()
        with Client(endpoint, 20, own) as client:
            assert letters(client.plan(BotState("A"), ["C"])) == "ABC"


def test_keys_are_kept_and_the_wrong_file_is_named(tmp_path):
    assert service_keys(tmp_path) == service_keys(tmp_path)
    with pytest.raises(DefiladeError, match=r"service\.key is not a client\.key"):
        Client(key=tmp_path / "service.key")


@pytest.mark.parametrize("has_keys", [False, True])
def test_beyond_loopback_the_service_warns_unless_it_has_keys(run, tmp_path, monkeypatch, has_keys):
    monkeypatch.setattr(server_module.Server, "is_loopback", False)
    monkeypatch.setattr(server_module.Server, "run", lambda *_: None)
    options = ["--bind", "tcp://127.0.0.1:*", *(["--keys", tmp_path] * has_keys)]
    code, _, errors = run("serve", SAMPLES / "map-1.tacmap", *options)
    assert (code, "Anyone who can reach" in errors) == (0, not has_keys)


@pytest.mark.parametrize("key", ["profile", "map"])
def test_a_request_cannot_name_a_file(service, key):
    path = SAMPLES / {"profile": "profile-1.toml", "map": "map-1.tacmap"}[key]
    with Client(service) as client, pytest.raises(DefiladeError, match=f"Unknown {key}"):
        client.plan(BotState("A"), ["C"], **{"map": "DM-Test", key: str(path)})
