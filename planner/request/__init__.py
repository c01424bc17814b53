"""Step 1: check a request, write it into tables, and find its places on the map."""
