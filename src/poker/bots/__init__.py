"""Computer players, equity and training."""
