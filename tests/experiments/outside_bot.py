"""A bot that knows GameBots from its lines alone, and imports nothing of Defilade's.

Its first argument is a file to which it adds what it was told. The second is how it behaves.
"""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import msgspec
import zmq

log, manner, *rest = sys.argv[1:]
told = {name[9:].lower(): v for name, v in os.environ.items() if name.startswith("DEFILADE_")}
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])


def note(**facts):
    with open(log, "a") as file:  # noqa: PTH123
        file.write(json.dumps(facts) + "\n")


def say(line):
    server.sendall(f"{line}\r\n".encode())


def value(key, line):
    return re.search(rf"{{{key} ([^}}]*)}}", line)[1]


def next_step(position):
    request = {"v": 1, "id": 1, "op": "plan", "position": position, "goals": ["PathNode40"]}
    request |= {"profile": "nosuch"} if manner == "misnames its profile" else {}
    planner.send(msgspec.msgpack.encode(request | {"bot": f"mine-{told['seed']}"}))
    steps = msgspec.msgpack.decode(planner.recv()).get("steps", [{"position": position}])
    return ",".join(map(str, steps[min(1, len(steps) - 1)]["position"]))


note(told=told, arguments=rest, processes=[os.getpid(), helper.pid])
if manner == "fails to start":
    sys.exit("No main class.")
if manner == "never joins":
    time.sleep(600)

planner = zmq.Context().socket(zmq.DEALER)
planner.connect(told["planner"])
server = socket.create_connection((told["host"], int(told["port"])))
if manner == "ends lines with LF":
    server.sendall(b"READY\nINIT\n")
    time.sleep(600)
say("READY")
say(f"INIT {{Name {told['name']}}} {{Team 7}} {{DesiredSkill 7}}")
is_playing, unanswered = False, 0
for line in server.makefile(encoding="latin-1"):
    kind = line.split(" ")[0].strip()
    is_playing |= kind == "GAMERESTART"
    if kind == "SLF":
        me = line
    elif kind == "END":
        if is_playing and manner == "crashes":
            raise RuntimeError("Out of cheese.")
        if is_playing and manner == "hangs":
            print("Thinking hard.")
            time.sleep(600)
        if is_playing and manner == "stays dead":
            say("CONF {ManualSpawn True}")
            say("RESPAWN {StartLocation 90000,0,0}")
        if is_playing and manner == "is slow":
            say("CHANGETEAM {Team 0}")
            time.sleep(0.1)
            server.setblocking(False)
            with suppress(BlockingIOError):  # A batch that is here already did not wait.
                unanswered += b"END" in server.recv(1 << 16, socket.MSG_PEEK)
            server.setblocking(True)
            note(unanswered=unanswered, team=value("Team", me))
        if manner != "is inert":
            here = [float(part) for part in value("Location", me).split(",")]
            say(f"MOVE {{FirstLocation {next_step(here)}}}")
            say("DONE")
