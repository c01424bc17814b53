"""Which points see which. The analysis precomputes this, so it is called baked sight."""
