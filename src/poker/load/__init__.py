"""Clients that play: bot runners, the load generator and the simulation."""
