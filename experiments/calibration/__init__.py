"""Measures a real server, and the arena by the same trials, for `defilade doctor --measure`.

The trials use only what a bot may do on its own connection, so they change no setting.
"""
