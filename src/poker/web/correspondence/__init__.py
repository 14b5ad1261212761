"""Poker by correspondence: pages that need no script, in HTML, plain text and JSON."""
