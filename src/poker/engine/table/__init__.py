"""A table as a pure state machine. `reducer.apply` is the way in."""
