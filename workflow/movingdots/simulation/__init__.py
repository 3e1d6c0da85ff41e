"""Simulated people. No analysis of a cohort imports anything from here."""
