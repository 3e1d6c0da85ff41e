"""Reads a lab's files as they were saved, and refuses what would be misread."""
