"""A simulated game that speaks GameBots. Its results are not results from UT2004.

`game.py` holds a match and runs `rules/` once a tick. `bodies/` moves the pawns. `ports/` turns
commands into changes of the game, and the game into messages. docs/arena.md says where a rule goes.
"""
