"""Starts a server in a process of its own, and connects to it."""

import multiprocessing

import zmq


def start(target, *options) -> str:
    """Runs `target(pipe, *options)`, and returns the endpoint that it sends down the pipe."""
    spawn = multiprocessing.get_context("spawn")
    here, there = spawn.Pipe()
    spawn.Process(target=target, args=(there, *options), daemon=True).start()
    return here.recv()


def connect(endpoint: str) -> zmq.Socket:
    socket = zmq.Context.instance().socket(zmq.DEALER)
    socket.linger, socket.rcvtimeo = 0, 10_000
    socket.connect(endpoint)
    return socket
