"""Checks that a change does not turn a meaning round."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import OSA

from emendo.text.english.lexicon import RARE, band, ordinary_band, respells
from emendo.text.english.words import FUNCTION_WORDS, NEGATIONS, word_set
from emendo.text.guards import WORD
from emendo.text.passages import Change

NEGATED = regex.compile(r"n't$|^(?:do|does|did|is|are|was|were|has|have|had|ca|wo|\w+ould|must)nt$")
NO_ONE = regex.compile(r"(?i)\b(?:nobody|no one|nothing|(?:neither|none) of \w+) $")
NEITHER = regex.compile(r"(?i)\bneither [^,;:]*$")
HARDLY = regex.compile(r" (?:hardly|barely|scarcely)\b")
SYNONYMOUS_PREFIXES = "un", "in", "im", "il", "ir", "dis"
NEGATING_PREFIXES = *SYNONYMOUS_PREFIXES, "mis", "non"
# These do not negate their stems, or no longer do.
NO_OPPOSITES = word_set(
    """immaterial immediate immigrant impassive impertinent incorporate incredible indifferent infamous
    inflammable informative inhabitable invaluable invariably"""
)
# To negate, "in" would become "im", "il" or "ir" before these letters.
INWARDS = regex.compile("in[blmpr]")
PREFIX = regex.compile(rf"^(?:{'|'.join(SYNONYMOUS_PREFIXES)})(?=\w{{4}})")
# Two words of which one would negate the other, were they written as one.
SPLIT = regex.compile(
    r"(?i)(?<![\w'-])(?|(?P<negation>in) (?P<stem>\w++)"
    r"|(?P<stem>\w++) (?P<negation>less)|(?P<stem>with) (?P<negation>out))(?![\w'-])"
)


def is_negative(words: list[str]) -> bool:
    return any(word in NEGATIONS or NEGATED.search(word) for word in map(str.lower, words))


def mends_a_negation(before: str, after: str, lost: list[str], gained: list[str]) -> bool:
    """Whether a change that adds or drops a negation leaves what the writer meant."""
    if sorted(lost + gained) == ["know", "no"]:
        return True
    if (lost, gained) == (["or"], ["nor"]):
        return bool(NEITHER.search(before))
    if is_negative(gained):  # It was there already, if misspelt.
        alone = len(lost) == len(gained) == 1
        return alone and band(lost[0]) < RARE and respells(lost[0].lower(), gained[0].lower(), 3)
    # The double negatives of "I don't have no time", "Nobody don't know" and "I can't hardly see".
    with_any = any(word.startswith("any") for word in gained) and is_negative(WORD.findall(before)[-4:])
    negated_anyway = NO_ONE.search(before) or HARDLY.match(after)
    return with_any or bool(negated_anyway and any(map(NEGATED.search, lost)))


def may_mean_the_opposite(word: str, reading: str) -> bool:
    """Whether a non-word is as near to a reading's opposite, as "nadequate" is to that of "adequate"."""
    slips, stem = OSA.distance(word, reading), reading.removesuffix("ful")
    opposites = {f"{reading}n't"} | {f"n{reading}", f"no{reading}", f"{reading}out"} & NEGATIONS
    if len(reading) > 2:
        opposites |= {f"{stem}less", *(prefix + reading for prefix in NEGATING_PREFIXES)}
    # One that the lexicon lacks must be nearer, and very near.
    return any(
        OSA.distance(word, other) <= (slips if ordinary_band(other) else min(slips - 1, 1))
        for other in opposites
    )


def with_its_own_prefix(word: str) -> list[str]:
    """The known words that negate the same stem, as "impatient" does that of "unpatient"."""
    stem = PREFIX.sub("", word)
    others = {prefix + stem for prefix in SYNONYMOUS_PREFIXES} - NO_OPPOSITES if stem != word else ()
    commoner = (other for other in others if ordinary_band(other) > ordinary_band(word) + 1)
    return sorted(other for other in commoner if not INWARDS.match(other))


def split_negations(sentence: str) -> Iterator[regex.Match[str]]:
    """Pairs such as "in correct", "care less" and "with out", which a model would mend by dropping half."""
    for pair in SPLIT.finditer(sentence, overlapped=True):
        word = pair[0].lower().replace(" ", "")
        if word in NEGATIONS or (ordinary_band(word) and pair["stem"].lower() not in FUNCTION_WORDS):
            yield pair


def drops_its_negation(pair: regex.Match[str], change: Change) -> bool:
    words = WORD.findall(change.applied(pair.string).lower())
    return words == WORD.findall(Change(*pair.span("negation"), "").applied(pair.string).lower())


def halves_a_negation(source: str, change: Change) -> bool:
    return any(drops_its_negation(pair, change) for pair in split_negations(source))
