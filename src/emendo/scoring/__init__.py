"""The scorers of the field."""
