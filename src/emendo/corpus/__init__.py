"""Readers for the corpus formats of the field."""
