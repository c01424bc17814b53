"""Run a benchmark from the checkout, as in `python -m benchmarks.speed.search_speed`."""
