"""Chips backed by an outside wallet. Each function is one step inside a transaction."""
