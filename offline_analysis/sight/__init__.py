"""Bakes sight: by our own rays, from a matrix, or through a server."""
