"""The link to a game: the GameBots protocol, and a bot that follows planned routes."""
