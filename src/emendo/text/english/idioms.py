"""Set phrases with a misheard word, as in "a mute point". A model that learnt from learners copies them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import regex

from emendo.text.english.frames import pattern
from emendo.text.guards import WORD
from emendo.text.passages import Change

# On each line, [a word>the one that was meant] between patterns that leave it no other sense.
MISHEARD = r"""
with [baited>bated] breath
[bare>bear] (?:in mind|the brunt)
[baring>bearing] (?:in mind|the brunt)
nip(?:s|ped)? (?:it|this|that) in the [butt>bud]
[coarse>course] of action
(?:strikes?|struck|striking) an? (?:\w+ )?[cord>chord] with
with(?: all)? [do>due] respect
(?:is|was|are|were|partly|mainly|largely|mostly) [do>due] to (?:the|an?)
(?:ma[kd]es?|making) [due>do] with(?:out)?
without further [adieu>ado]
case [and>in] point(?=[.,:])
(?:is|was|are|were) one [in>and] the same(?=[.,;])
this day [in>and] age
by [in>and] large(?=[.,])
all [intensive>intents and] purposes
a [mute>moot] point
a [peace>piece] of (?:cake|advice|paper)
(?<!\ba (?:\w+ )?)[piece>peace] of mind
sneak [peak>peek]
(?:to|\L<modals>) [peak>pique] \L<determiners> (?:interest|curiosity)
[peaks>piques] (?:my|your|his|her) (?:interest|curiosity)
[peaked>piqued] (?:my|your|his|her|our|their) (?:interest|curiosity)
(?:I|we|s?he|they) [poured>pored] over the (?:books|details|data|documents|maps?|records)
(?:hours|days|time) [pouring>poring] over the (?:books|details|data|documents|maps?|records)
in [regards>regard] to
(?:g[ia]ves?|given|giving|allow\w*|ha[sd]|have)(?: \w+){0,3} free [reign>rein]
(?:to|\L<modals>) [reign>rein] in (?:spending|costs|inflation)
per [say>se](?!,? (?:\d|an?\b))
deep[ -][seeded>seated] (?:fear|belief|hatred|anger|need|problem|issue|prejudice)s?
first[ -]come,?[ -]first[ -][serve>served]
[slight>sleight] of hand
[statue>statute] of limitations
in the [throws>throes] of
[tow>toe] the party line
in this [vain>vein](?=[.,])
(?:tried|trying|waited|died|all) in [vein>vain](?=[.,]| to\b)
[wet>whet] \L<determiners> appetites?
(?:a|the) [worse>worst][ -]case scenario
for better or (?:for )?[worst>worse]
[wreck>wreak] havoc
[wrecks>wreaks] havoc
[wrecked>wreaked] havoc
[wrecking>wreaking] havoc
"""
LINE = regex.compile(r"(?m)^(?P<before>.*)\[(?P<written>\w+)>(?P<meant>[\w ]+)\](?P<after>.*)$")


@cache
def _by_word() -> dict[str, list[regex.Match[str]]]:
    lines = defaultdict(list)
    for line in LINE.finditer(MISHEARD):
        lines[line["written"]].append(line)
    return dict(lines)


def idioms(sentence: str) -> Iterator[Change]:
    for word in WORD.finditer(sentence):
        yield from _mends(word)


def mends_an_idiom(sentence: str, change: Change) -> bool:
    word = WORD.match(sentence, change.start)
    return word is not None and change in _mends(word)


def _mends(word: regex.Match[str]) -> Iterator[Change]:
    if not word[0][1:].islower():
        return
    for line in _by_word().get(word[0].lower(), ()):
        if pattern(f"(?i:{line['before']})", rf"{line['after']}\b").match(word.string, word.start()):
            yield Change(*word.span(), line["meant"] if word[0].islower() else line["meant"].capitalize())
