"""A user's bots, terms and weight functions: how they are named, told apart and sent to workers."""
