"""`defilade plan`, for typed and for saved requests."""
