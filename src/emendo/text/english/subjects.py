"""A subject that starts with "me and". Its mend moves words, so a model hardly ever writes it."""

from collections.abc import Iterator

import regex

from emendo.text.english.forms import OBJECTS, POSSESSIVES, may_be_a_verb
from emendo.text.english.frames import ADVERBS
from emendo.text.english.inflection import analyses
from emendo.text.english.words import AUXILIARIES
from emendo.text.passages import Change, Scored

# Any other comma may be in a list of objects.
LEAD_IN = r"^(?:\w+|(?i:after|at|during|in|last|next|on|one)(?: \w+){1,3}),"
ME_AND = regex.compile(rf"(?:^Me|(?<=(?:{LEAD_IN}|\b(?i:when|while|because|if|so)) )me) and ")
NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
# The rest of the subject may be shorter or longer. Each reading has the word that would be its verb.
READINGS = [
    regex.compile(rf"({partner}){ADVERBS} ([a-z']+)(?<!ing)[ ,]", owners=POSSESSIVES | {"some"})
    for partner in (rf"\L<owners> [a-z-]+|{NAME}|him|her|you|them", r"\L<owners> [a-z'-]+ [\w-]+")
]
SUBJECTS = {form: subject for subject, form in OBJECTS.items()}
# The learners' editors let about half of these stand.
CHANCE = 0.6


def joint_subjects(sentence: str) -> Iterator[Scored]:
    for opening in ME_AND.finditer(sentence):
        readings = [match for pattern in READINGS if (match := pattern.match(sentence, opening.end()))]
        likeliest = (one for test in (_is_finite, may_be_a_verb) for one in readings if test(one[2]))
        if reading := next(likeliest, None):
            partner = SUBJECTS.get(reading[1], reading[1])
            initial = partner[0] if opening.start() else partner[0].upper()
            yield Change(opening.start(), reading.end(1), f"{initial}{partner[1:]} and I"), CHANCE


def _is_finite(word: str) -> bool:
    """As "love" need not be in "me and my first love were"."""
    is_past = "past" in analyses(word).values() and may_be_a_verb(word)
    return is_past or word in AUXILIARIES or word.endswith("n't")
