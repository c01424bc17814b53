"""TCP connections to a GameBots server."""
