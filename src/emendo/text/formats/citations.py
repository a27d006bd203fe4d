"""Whether a citation is a part of its sentence, as in "shown in [3]", or stands outside it."""

import re

from emendo.text.english.words import FUNCTION_WORDS

# It is a noun after one of these words, or at the start of a clause.
BEFORE_NOUN = FUNCTION_WORDS - {"it", "them", "this", "do", "does", "did"} | {"see", "following", "cf", ""}
LAST_WORD = re.compile(r"(?:(\w+)|[.,;:(]|\A|\n\s*\n)[\s~]*\Z")


def is_a_noun(document: str, start: int) -> bool:
    before = LAST_WORD.search(document[max(start - 40, 0) : start])
    return bool(before and (before[1] or "").lower() in BEFORE_NOUN)
