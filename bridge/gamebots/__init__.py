"""The GameBots2004 protocol. Nothing in this package does I/O."""
