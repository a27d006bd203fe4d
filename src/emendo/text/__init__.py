"""Text without a model: sentences, alignment, edits and guards."""
