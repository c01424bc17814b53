"""The server's side of GameBots. Nothing in this package does I/O."""
