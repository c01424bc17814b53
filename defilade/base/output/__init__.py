"""The rule for what commands write: nothing of the user's, or of another run's, is replaced.

A file is known by the digest of its content. One that has been edited since is the user's.
"""
