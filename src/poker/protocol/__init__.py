"""The wire types, and the decision of what each viewer may see."""
