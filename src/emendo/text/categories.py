"""What kind of error an edit mends, and how to say that to a learner."""

import regex
from rapidfuzz.distance import OSA, Prefix

from emendo.text.alignment import TOKEN, similar
from emendo.text.english import words as english
from emendo.text.english.confusions import is_confusion
from emendo.text.english.forms import graded_by_ending, graded_by_word, is_graded
from emendo.text.english.inflection import regularised, shared_base, verb_odds
from emendo.text.english.lexicon import COMMON, band, is_likelier_a_slip, ordinary_band
from emendo.text.guards import WORD

MESSAGES = {
    "agreement": "The verb should agree with its subject.",
    "capitalization": "Check the capital letters here.",
    "conjunction": "Another linking word fits better here.",
    "contraction": "Check the short form here.",
    "determiner": "This noun needs a different article or determiner.",
    "noun-number": "Check whether this noun should be singular or plural.",
    "possessive": "Check the apostrophe: it shows who something belongs to.",
    "preposition": "A different preposition is used here.",
    "pronoun": "A different pronoun fits here.",
    "punctuation": "A different punctuation mark fits here.",
    "spacing": "Check the spaces here.",
    "spelling": "This word seems to be misspelt.",
    "verb-form": "The verb needs a different form here.",
    "verb-tense": "A different tense fits the time that you are describing.",
    "word-choice": "A different wording is more natural here.",
    "word-form": "A different form of this word is needed here.",
    "word-order": "These words go in a different order.",
}
CONFUSED = "This word is easily confused with another that looks or sounds like it."
IRREGULAR = "This word does not take the usual ending."
GRADED_TWICE = "This word is already a comparative or a superlative."
GRADED_OTHERWISE = 'Most short adjectives take "-er" and "-est", and long ones take "more" and "most".'
REPEATED, REPEATED_PHRASE = "This word is repeated.", "These words are repeated."
# What to call a word that is missing or not needed.
NOUNS = {
    "conjunction": "linking word",
    "determiner": "article or determiner",
    "preposition": "preposition",
    "pronoun": "pronoun",
    "punctuation": "punctuation mark",
    "verb-form": "part of the verb",
    "verb-tense": "helping verb",
    "word-choice": "word",
}
CLASSES = {
    "determiner": english.DETERMINERS - {"that"},
    "preposition": english.PREPOSITIONS | {"that"},
    "pronoun": english.PRONOUNS,
    "conjunction": english.CONJUNCTIONS,
}
CONTRACTED = regex.compile(r"n't$|'(?:m|re|ve|ll|d|s)$")
BEFORE_NOUN = (english.DETERMINERS | english.PREPOSITIONS | english.QUANTIFIERS) - {"to", "that", "this"}
OPENS_OBJECT = english.DETERMINERS | {"to", "me", "him", "us", "them", "it", "you"}
BEFORE_BARE_VERB = (
    english.MODALS | english.DO | {"to", "not", "don't", "doesn't", "didn't", "can't", "cannot"}
)


def categorize(source: str, start: int, end: int, replacement: str) -> tuple[str, str]:
    """The category and message for replacing `source[start:end]`."""
    original = source[start:end]
    if twice := _repeated(source, start, end, replacement):
        return _of_word_class(twice), REPEATED if len(twice) == 1 else REPEATED_PHRASE
    before = TOKEN.findall(source[max(0, start - 30) : start].lower())[-1:] or [""]
    after = TOKEN.findall(source[end : end + 30].lower())[:1] or [""]
    if form := regularised(original.lower()).get(replacement.lower()):
        return "noun-number" if form == "plural" else "verb-form", IRREGULAR
    if original in ("more ", "most ") and not replacement and is_graded(after[0]):
        return "word-form", GRADED_TWICE
    if replacement.lower() in graded_by_ending(original.lower()) | graded_by_word(original.lower()):
        return "word-form", GRADED_OTHERWISE
    category = _category(original, replacement, before[0], after[0])
    if is_confusion(original, replacement):
        return category if category in ("contraction", "word-form") else "spelling", CONFUSED
    if category == "spelling" and ordinary_band(original) >= COMMON:
        return category, CONFUSED
    if category in NOUNS and not original.strip():
        noun = NOUNS[category]
        return category, f"{'An' if noun.startswith('a') else 'A'} {noun} seems to be missing here."
    if category in NOUNS and not replacement.strip():
        return category, f"This {NOUNS[category]} is not needed here."
    return category, MESSAGES[category]


def _repeated(source: str, start: int, end: int, replacement: str) -> list[str]:
    """The words that stood twice and now stand once, if that is all that changes."""
    old, new = (TOKEN.findall(text.lower()) for text in (source[start:end], replacement))
    if not old or not all(map(str.isalpha, old)):
        return []
    if new:
        return new if old in (new * 2, new * 3) else []
    before, after = (TOKEN.findall(text.lower()) for text in (source[:start], source[end:]))
    return old if old in (before[-len(old) :], after[: len(old)]) else []


def _category(original: str, replacement: str, before: str, after: str) -> str:
    if original.lower() == replacement.lower():
        return "capitalization"
    if original.lower().replace(" ", "") == replacement.lower().replace(" ", ""):
        return "spacing"
    old, new = (WORD.findall(side.lower()) for side in (original, replacement))
    if old == new:
        return "possessive" if "'" in original + replacement and before.endswith("s") else "punctuation"
    if sorted(old) == sorted(new):
        return "word-order"
    # Words that only changed their capital say nothing of the error.
    old, new = [word for word in old if word not in new], [word for word in new if word not in old]
    if len(old) == len(new) == 1 and (category := _of_related_words(old[0], new[0], before, after)):
        return category
    return _of_verb_group(old, new, after) or _of_word_class(old + new)


def _of_related_words(old: str, new: str, before: str, after: str) -> str | None:
    if old.replace("'", "").removesuffix("s") == new.replace("'", "").removesuffix("s") and "'" in old + new:
        apostrophized = old if "'" in old else new
        owner = apostrophized.endswith("'s") and apostrophized[:-2] not in english.FUNCTION_WORDS | {"let"}
        return "possessive" if owner else "contraction"
    if (old, new) == ("of", "have"):
        return "verb-form"
    misspelt = is_likelier_a_slip(old, new)
    forms = shared_base(_without_not(old), _without_not(new))
    if forms and not {old, new} <= english.FUNCTION_WORDS - english.AUXILIARIES:
        if not misspelt or forms[1:] == ("degree", "degree"):
            return _of_inflection(*forms, before, after)
        if old.endswith("s") and forms[0] in (old[:-1], old[:-2]) and verb_odds(forms[0]) <= 0:
            return "noun-number"
    if misspelt and (similar(old, new) or sorted(old) == sorted(new)):
        return "spelling"
    if {_without_not(old), _without_not(new)} <= english.AUXILIARIES:
        return None
    # Words of different classes that are a letter apart, such as "then" and "than", were confused.
    if (
        min(len(old), len(new)) > 2
        and OSA.distance(old, new) == 1
        and _of_word_class([old, new]) == "word-choice"
    ):
        return "word-form" if old.startswith(new) or new.startswith(old) else "spelling"
    if {old, new}.isdisjoint(english.FUNCTION_WORDS):
        if Prefix.similarity(old, new) >= max(4, min(len(old), len(new)) - 3):
            return "word-form"
        if similar(old, new) and abs(len(old) - len(new)) <= 1:
            return "spelling"
    return None


def _without_not(word: str) -> str:
    return {"can't": "can", "won't": "will"}.get(word, word.removesuffix("n't"))


def _of_inflection(base: str, old: str, new: str, before: str, after: str) -> str:
    forms = {old, new}
    if "degree" in forms:
        return "word-form"
    if "plural" in forms:
        return "noun-number"
    if base == "be" and (forms <= {"s", "present"} or forms == {"past"}):
        return "agreement"
    if forms == {"base", "s"}:
        if before in english.SUBJECTS | english.FREQUENCY_ADVERBS or base in english.AUXILIARIES:
            return "verb-form" if before in BEFORE_BARE_VERB else "agreement"
        # Where a word may be either, an object after it speaks for the verb.
        has_object = after in OPENS_OBJECT and max(verb_odds(base), verb_odds(base, "ed")) >= -2
        if before in BEFORE_NOUN or (verb_odds(base) < 0 and not has_object):
            return "noun-number"
    if forms & {"ing", "participle"} or before in BEFORE_BARE_VERB | english.BE | english.HAVE:
        return "verb-form"
    return "verb-tense" if "past" in forms else "agreement"


def _of_verb_group(old: list[str], new: list[str], after: str) -> str | None:
    """Changes to helping verbs and "to", around one main verb at most."""
    helpers = english.AUXILIARIES | {"to", "doing"}
    old_main, new_main = ([word for word in side if _without_not(word) not in helpers] for side in (old, new))
    if "to" in old + new:  # As from "to do" to "in doing".
        old_main, new_main = (
            [w for w in side if w not in english.PREPOSITIONS] or side for side in (old_main, new_main)
        )
    if len(old_main) == len(new_main) == 1:
        if not shared_base(old_main[0], new_main[0]):
            return None
    elif old_main or new_main:
        return None
    elif set(old + new) == {"to"}:
        return "verb-form" if after not in english.FUNCTION_WORDS - helpers and _is_verb(after) else None
    return "verb-form" if "to" in old + new else "verb-tense"


def _is_verb(word: str) -> bool:
    return word in english.AUXILIARIES or (band(word) > 0 and verb_odds(word) >= -1)


def _of_word_class(changed: list[str]) -> str:
    for category, members in CLASSES.items():
        if members.issuperset(changed):
            return category
    if (english.PREPOSITIONS | english.ARTICLES).issuperset(changed):
        return "preposition"
    return "contraction" if any(map(CONTRACTED.search, changed)) and len(changed) == 3 else "word-choice"
