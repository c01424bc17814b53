"""One game in the arena, set up and stepped from Python. Every match of an experiment is one.

`GameSetup` says who plays what. `Lineup` makes their pilots, for the arena or a server, and puts
them into an arena as their scene says. `SteppedGame` ticks that game. `Simulation` is its public
face, with the true state and the events.
"""
