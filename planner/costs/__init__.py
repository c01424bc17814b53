"""What a link costs: the terms, and the profiles that weigh them."""
