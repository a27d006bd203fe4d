"""What Emendo knows of English without a model."""
