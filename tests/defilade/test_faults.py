"""Ctrl-C, a full disk, a busy port and a lost server. tests/experiments has the workers' faults."""

import errno
import os
import signal
import socket
import subprocess
import sys

import pytest

from defilade.arena.network.server import ArenaServer
from defilade.experiments.play import on_server
from tests.support import SAMPLES, arena, built_in, on_links


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals to stand for Ctrl-C")
@pytest.mark.parametrize(
    "command", [["serve", "--bind", "tcp://127.0.0.1:*"], ["arena", "--port=0", "--control-port=0"]]
)
def test_ctrl_c_stops_a_server_with_a_word_and_no_traceback(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    whole = [sys.executable, "-m", "defilade", *command, SAMPLES / "map-1.tacmap"]
    with subprocess.Popen(whole, **pipes) as server:
        assert "DM-Sample" in server.stdout.readline()
        server.send_signal(signal.SIGINT)
        errors = server.communicate(timeout=20)[1]
    assert (server.returncode, errors.splitlines()[-1]) == (130, "Interrupted.")
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["analyze", "DM-Generated-2-1", "-o"], "old.tacmap"),
        (["inspect", SAMPLES / "map-1.tacmap", "--csv"], "old.csv"),
        (["plan", SAMPLES / "map-1.tacmap", "--from", "A", "--to", "C", "--plot"], "old.png"),
    ],
)
def test_a_full_disk_is_named_and_the_old_file_stays(run, tmp_path, monkeypatch, command, name):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    code, _, errors = run(*command, tmp_path / name, "--force")
    assert (code, f"{name}: No space left on device" in errors) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize("options", ["serve --bind tcp://127.0.0.1:{}", "arena --port {}"])
def test_a_busy_port_is_named(run, options):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        port = rival.getsockname()[1]
        code, _, errors = run(*options.format(port).split(), SAMPLES / "map-1.tacmap")
    assert (code, "Cannot listen on" in errors, str(port) in errors) == (2, True, True)


def test_a_server_that_is_lost_in_an_experiment_costs_no_finished_match(run, tmp_path, monkeypatch):
    def lose_the_second(self, stock_ids):
        starts.append(self)
        if len(starts) == 2:
            server.game.finish()
        start(self, stock_ids)

    starts, start = [], on_server.Scorer.start
    monkeypatch.setattr(on_server.Scorer, "start", lose_the_second)
    with arena(on_links(built_in())) as server:
        code, _, errors = run(
            "match", "DM-Cloisters", "--minutes", 0.1, "--out", tmp_path, "--yes", *server.options
        )
    assert (code, "run the same command again" in errors) == (2, True)
    assert (tmp_path / "journal.jsonl").read_text().count('"sides"') == 1


@pytest.mark.parametrize(
    ("host", "warns"), [("127.0.0.1", False), ("localhost", False), ("0.0.0.0", True)]
)
def test_arena_warns_when_other_machines_can_reach_it(run, monkeypatch, host, warns):
    monkeypatch.setattr(ArenaServer, "run", lambda _: None)
    ports = ("--port=0", "--control-port=0")
    code, _, errors = run("arena", SAMPLES / "map-1.tacmap", "--host", host, *ports)
    assert (code, "from another machine" in errors) == (0, warns)


def test_stock_bots_stay_on_a_server_until_ctrl_c():
    with arena(built_in()) as server:
        options = ["--bot", "stock", "--count", "3", "--skill", "6", *map(str, server.options)]
        whole = [sys.executable, "-m", "defilade", "bot", *options]
        with subprocess.Popen(whole, stderr=subprocess.PIPE, text=True) as command:
            assert "Stock bots added: 3" in command.stderr.readline()
            assert [(p.team, p.skill) for p in server.game.pawns] == [(0, 6), (1, 6), (0, 6)]
            command.send_signal(signal.SIGINT)
        assert (command.returncode, server.game.pawns) == (0, [])
