"""Scores: numbers that rate each waypoint or link, such as how visible it is."""
