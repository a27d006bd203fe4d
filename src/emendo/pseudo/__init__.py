"""Pseudo data: clean sentences, given errors by a reverse model or by cheaper noise."""
