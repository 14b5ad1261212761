"""The server under load, beside its peer in Node, its first release, a relay and a bare loop."""
