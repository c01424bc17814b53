"""What can see what, as the analysis baked it."""
