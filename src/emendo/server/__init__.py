"""The web page and the LanguageTool protocol."""
