"""The `Bot` class that users extend, and the bots that ship."""
