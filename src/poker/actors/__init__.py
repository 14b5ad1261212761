"""The supervision tree: every task that holds state."""
