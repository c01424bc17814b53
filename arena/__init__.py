"""A simulated game that speaks GameBots. Its results are not results from UT2004."""
