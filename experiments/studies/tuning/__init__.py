"""CMA-ES over a profile."""
