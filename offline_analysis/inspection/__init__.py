"""Describes an analysed map or a server: counts, faults, tables and pictures."""
