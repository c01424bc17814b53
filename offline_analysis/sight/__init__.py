"""Bakes sight, that is, stores which points see each other: by rays, a matrix or a server."""
