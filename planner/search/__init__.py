"""The compiled search and the scratch memory that it runs in."""
