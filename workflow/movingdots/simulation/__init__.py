"""Simulated people, for the default cohort, recovery and planning."""
