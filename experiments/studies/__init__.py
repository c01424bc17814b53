"""Each kind of study, and the result that it returns."""
