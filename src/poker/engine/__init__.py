"""The rules, as pure functions of frozen values."""
