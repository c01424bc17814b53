"""A web page that shows a live game, a replay or a map. `events.py` defines what it reads."""
