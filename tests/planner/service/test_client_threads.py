"""A `Client` that threads share."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import zmq

from defilade import BotState, Client, DefiladeError
from tests.support import letters

ROUTES = {"B": "AB", "C": "ABC", "D": "AD", "E": "ADE", "X": "ABX"}

# In a process of its own, since the fault that this guards against is an abort.
CLOSING_UNDER_LOAD = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from defilade import Client, DefiladeError

def ping_until_refused(client, answered):
    try:
        while True:
            client.ping()
            answered.set()
    except DefiladeError as error:
        return error.code

with ThreadPoolExecutor(6) as pool:
    for _ in range(100):
        client, answered = Client(sys.argv[1], timeout=60), threading.Event()
        askers = [pool.submit(ping_until_refused, client, answered) for _ in range(4)]
        answered.wait()
        for closer in [pool.submit(client.close) for _ in range(2)]:
            closer.result()
        assert [asker.result() for asker in askers] == ["closed"] * 4
        assert client._socket.closed
"""


@pytest.fixture
def silent_service():
    with zmq.Context.instance().socket(zmq.ROUTER) as socket:
        socket.linger, socket.rcvtimeo = 0, 60_000
        socket.bind("tcp://127.0.0.1:*")
        yield socket


def test_each_thread_gets_its_own_routes(service):
    together = threading.Barrier(len(ROUTES))

    def routes_to(goal):
        together.wait()
        return {letters(client.plan(BotState("A"), [goal], map="DM-Test")) for _ in range(200)}

    with Client(service, timeout=60) as client, ThreadPoolExecutor(len(ROUTES)) as pool:
        assert list(pool.map(routes_to, ROUTES)) == [{route} for route in ROUTES.values()]


def test_closing_while_threads_ask_gives_each_an_error_and_frees_the_socket(service):
    command = [sys.executable, "-c", CLOSING_UNDER_LOAD, service]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr


def test_closing_ends_a_call_that_waits_for_its_reply(silent_service):
    client = Client(silent_service.last_endpoint.decode(), timeout=100)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.ping)
        silent_service.recv_multipart()
        client.close()
        assert waiting.exception().code == "closed"


def test_call_that_never_gets_its_turn_times_out(silent_service):
    with (
        ThreadPoolExecutor(1) as pool,
        Client(silent_service.last_endpoint.decode(), timeout=100) as client,
    ):
        first = pool.submit(client.ping)
        silent_service.recv_multipart()
        client.timeout = 0.05
        with pytest.raises(DefiladeError, match="No answer"):
            client.ping()
        assert not first.done()
