"""From trials and fits to the tables of a run."""
