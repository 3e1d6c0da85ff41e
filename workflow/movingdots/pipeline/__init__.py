"""What runs and why: the catalogue, the plan, fingerprints and the results folder."""
