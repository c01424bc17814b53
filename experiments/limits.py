"""Bounds on experiments."""

COMMAND_LENGTH = 30_000
"""Characters in an outside bot's command. Windows allows little more."""
PROGRAM_OUTPUT_BYTES = 2**20
FITTED_REPLAYS = 200
PAIRS = 200_000
MATCH_MINUTES = 600
SWEEP_VALUES = 100
ENTRANTS = 16
TEAM_SIZE = 16
"""A server takes at most 32 players."""
GUARDS = 3
"""The guards of an extraction."""
