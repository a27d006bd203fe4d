"""Torch models behind one encoder-decoder interface."""
