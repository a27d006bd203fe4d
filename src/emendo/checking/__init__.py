"""Checking files and folders: a project's settings, which files count, and what is found in them."""

from emendo.checking.word import correct_docx

__all__ = ["correct_docx"]
