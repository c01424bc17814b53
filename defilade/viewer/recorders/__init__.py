"""Turns a running match into events: what happens, what bots are told, and what they plan."""
