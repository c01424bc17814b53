"""Runs a command, and ends it with all that it started once this script's input closes.

The system closes that pipe however the parent dies, so no bot outlives its match. This runs as a
script of its own, and imports nothing of Defilade's.
"""

import os
import signal
import subprocess
import sys
import threading


def end_everything() -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], capture_output=True)
        os._exit(1)
    else:
        os.killpg(os.getpid(), signal.SIGKILL)  # It was started as the leader of a new group.


def run(command: list[str]) -> None:
    try:
        code = subprocess.call(command, stdin=subprocess.DEVNULL)
        print(f"[It ended with code {code}.]", flush=True)
    except OSError as error:
        print(f"[It could not be started: {error.strerror}.]", flush=True)
    finally:
        end_everything()


if __name__ == "__main__":
    threading.Thread(target=run, args=[sys.argv[1:]], daemon=True).start()
    sys.stdin.buffer.read()
    end_everything()
