"""Frames in which a model is apt to put sound text wrong. No change may lead into one."""

from emendo.text.english import forms
from emendo.text.english.frames import (
    ADVERBS,
    AFTER_ONE_OF,
    CONTENT,
    FIRST_PART,
    HEAD,
    MODIFIERS,
    ONE_OF,
    PHRASE_ENDS,
    PLURAL,
    PREPOSITION_TO,
    USED_TO,
    Frame,
    pattern,
)
from emendo.text.passages import Change

SINGULAR_NOUN = rf"(?: \L<determiners>)?{MODIFIERS} {CONTENT}(?!{PLURAL} )\w+"
# Only the verb shows how many are meant, or the dialects differ.
EITHER_NUMBER = rf"{HEAD}(?i:the|my|y?our|their) (?:\w+craft|sheep|deer|species|series|data|media|staff|crew)"
BEFORE_SUBJUNCTIVE = r"(?:essential|vital|imperative|crucial|necessary|(?:recommend|demand|request)\w*) that"
AFTER_A_MODAL = rf" (?:not\b(?! only| to\b)|(?:never|hardly|scarcely|only) (?:be|{CONTENT}[a-z]+(?<!s))\b)"

TRAPS = (
    Frame(AFTER_ONE_OF, forms.singular_verb),
    Frame(rf"{ONE_OF}{MODIFIERS} ", forms.plural_noun, PHRASE_ENDS),
    Frame(rf"(?i:n?either){FIRST_PART} n?or{SINGULAR_NOUN}{ADVERBS} ", forms.singular_verb),
    Frame(rf"(?:{PREPOSITION_TO}|commit\w* to|(?i:{USED_TO})){ADVERBS} ", forms.gerund),
    Frame(rf"{EITHER_NUMBER}{ADVERBS} ", forms.singular_verb),
    Frame(rf"{EITHER_NUMBER}{ADVERBS} ", forms.plural_verb),
    Frame(rf"{BEFORE_SUBJUNCTIVE}(?: s?he| it|{SINGULAR_NOUN}) ", forms.plural_verb),
    Frame(r"(?i:the|my|y?our|their|local) ", forms.workplace),
    Frame("", forms.swapping(needs="need", needed="need", dared="dare"), AFTER_A_MODAL),
    Frame(r"^(?:May )?(?:God|Heaven|Lord) ", forms.bare),
)


def falls_into_a_trap(sentence: str, change: Change) -> bool:
    """As from "one of them is" to "one of them are"."""
    return bool(change.replacement) and any(
        sentence[change.start : change.end] in trap.recast(change.replacement)
        and pattern(trap.before, trap.after).match(change.applied(sentence), change.start)
        for trap in TRAPS
    )
