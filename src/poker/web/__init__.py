"""The listener, the HTTP routes and signing in."""
