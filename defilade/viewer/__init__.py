"""One page that shows a live game, a replay or a bare map. `events.py` is what it reads."""
