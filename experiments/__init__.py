"""Paired A/B matches, their statistics and reports, and weight tuning."""
