"""Planners that report their requests and beliefs, for the viewer and for fitting."""
