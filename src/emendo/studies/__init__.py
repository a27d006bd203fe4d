"""Experiments: recipes, comparisons and reports."""
