"""Figures draw tables. They compute no statistics."""
