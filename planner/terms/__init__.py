"""The terms that make up a link's price, the needs for pickups, and the inputs of weights."""
