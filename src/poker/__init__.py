"""A self-hosted, play-money Texas Hold'em server: supervised actors on Trio."""
