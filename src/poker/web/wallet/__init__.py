"""The outside wallet's routes, the player's cashier, and what the operator sees of both."""
