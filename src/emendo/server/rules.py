"""Emendo's categories of error as LanguageTool's rules, which fall in broader categories of its own."""

from typing import NamedTuple

from emendo.text.categories import MESSAGES


class Group(NamedTuple):
    id: str
    name: str
    issue_type: str


class Rule(NamedTuple):
    id: str
    description: str
    group: Group


GRAMMAR = Group("GRAMMAR", "Grammar", "grammar")
PUNCTUATION = Group("PUNCTUATION", "Punctuation", "typographical")
GROUPS = {
    "capitalization": Group("CASING", "Capitalization", "typographical"),
    "contraction": PUNCTUATION,
    "possessive": PUNCTUATION,
    "punctuation": PUNCTUATION,
    "spacing": PUNCTUATION,
    "spelling": Group("TYPOS", "Spelling", "misspelling"),
    "word-choice": Group("STYLE", "Wording", "style"),
}
# Clients offer "add to dictionary" for rules whose names end like this.
SPELLER = "EMENDO_SPELLER_RULE"

RULES = {
    category: Rule(
        SPELLER if category == "spelling" else f"EMENDO_{category.upper().replace('-', '_')}",
        category.capitalize().replace("-", " "),
        GROUPS.get(category, GRAMMAR),
    )
    for category in MESSAGES
}
