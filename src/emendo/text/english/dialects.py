"""British and American spellings and idioms, neither of which is an error."""

from functools import cache, lru_cache
from itertools import permutations, product, starmap

import regex
from rapidfuzz.distance import OSA

from emendo.text.english.inflection import analyses, shared_base
from emendo.text.english.lexicon import RARE, band, ordinary_band
from emendo.text.guards import WORD
from emendo.text.passages import Change

# What stands before, the British letters, the American ones, and what follows.
RULES = [
    (r"\w{3}", "our", "or", ""),
    (r"\w{3}[iy]", "s", "z", "e|ing|ation|abl"),
    (r"\w\w[tb]", "re", "er", "s?$|d$"),
    (r"\w{3}[aeo]", "ll", "l", "ed|ing|er|or|ous|ist"),
    ("lfi|nro|ski|sta|sti|.wi", "l", "ll", "ment|ful|s?$"),
    (r"\w{3}og", "ue", "", ""),
    ("def|off|lic|ret", "enc", "ens", ""),
    ("gram", "me", "", ""),
    (r"\w", "ae", "e", r"\w{3}"),
    (r"\w", "oe", "e", r"\w{3}"),
    (r"\w{3}[dg]", "e", "", "ment"),
    ("^ag", "e", "", "ing"),
    ("(?<!^(?:a|co|re|ste|))ward", "s", "", "$"),
    ("among", "st", "", "$"),
]
PAIRS = """
grey gray, tyre tire, cheque check, mum mom, maths math, aeroplane airplane, aluminium aluminum,
jewellery jewelry, pyjama pajama, sceptic skeptic, plough plow, mould mold, cosy cozy, storey story,
practis practic, learnt learned, dreamt dreamed, burnt burned, spelt spelled, whilst while, odour odor,
moustache mustache, draught draft, kerb curb, manoeuvr maneuver, enquir inquir,
centred centered, centring centering, centre center, fibre fiber, manoeuvre maneuver, meagre meager,
specialit specialt, sulph sulf, moult molt, smoulder smolder, woollen woolen, diall dial, rouble ruble,
oestr estr, oesoph esoph, oedem edem, aetiol etiol
"""
# Each side of the Atlantic has its own way with these.
IDIOM = regex.compile(r"(?i)\b(?:(?:on|at) (?:the weekend|weekends)|(?:in|to) (?:the )?hospital)\b")
IZE = regex.compile(r"(?<=\w{3}[iy])[sz](?:e[sd]?|ing|ations?)$")
STEMS = [swap for pair in PAIRS.split(",") for swap in permutations(pair.split())]


@cache
def _swaps() -> list[tuple[regex.Pattern[str], str]]:
    return [
        (regex.compile(f"(?<={before}){old}(?={after})"), new)
        for before, british, american, after in RULES
        for old, new in ((british, american), (american, british))
    ]


@lru_cache(1024)
def _other_spellings(word: str) -> set[str]:
    """What each rule makes of a word, either way. Much of it is no word."""
    places = ((place, new) for pattern, new in _swaps() for place in pattern.finditer(word))
    by_rule = {word[: place.start()] + new + word[place.end() :] for place, new in places}
    return by_rule | {new + word.removeprefix(old) for old, new in STEMS if word.startswith(old)}


def in_the_writers_spelling(source: str, change: Change) -> Change:
    """A change that mends "coolor" to "colour", with "color" in its place, since that is nearer."""
    old = WORD.findall(source[change.start : change.end].lower())
    slips = [word for word in old if band(word) < RARE]

    def nearest(match: regex.Match[str]) -> str:
        word = match[0].lower()
        others = [other for other in sorted(_other_spellings(word)) if _is_established(other, word)]
        best = min([word, *others], key=lambda one: min(OSA.distance(slip, one) for slip in slips))
        if best == word or word in old:
            return match[0]
        return best if match[0].islower() else best.capitalize()

    return change._replace(replacement=WORD.sub(nearest, change.replacement)) if slips else change


def _is_established(spelling: str, word: str) -> bool:
    return _are_variants(spelling, word) and bool(ordinary_band(spelling) or IZE.search(spelling))


def loses_its_suffix(word: str, others: list[str]) -> bool:
    """As "economise" would in "economies". Clean text may have such a verb only in the other spelling."""
    if not (ending := IZE.search(word)) or any(map(IZE.search, others)):
        return False
    stem = word[: ending.start()] + ("z" if ending[0][0] == "s" else "s")
    return any(ordinary_band(stem + other) for other in ("e", "es", "ed", "ing", "ation"))


def trades_an_idiom(source: str, change: Change) -> bool:
    """As from "on the weekend" to "at the weekend"."""
    old, new = (IDIOM.findall(text.lower()) for text in (source, change.applied(source)))
    return old != new and len(old) == len(new)


def are_variants(word: str, other: str) -> bool:
    """Whether two lower-case words are one word in the two spellings, perhaps with another ending."""
    bases = ([base for base in analyses(one) if ordinary_band(base) >= RARE] for one in (word, other))
    inflected = not shared_base(word, other) and any(starmap(_are_variants, product(*bases)))
    return inflected or _are_variants(word, other)


def _are_variants(word: str, other: str) -> bool:
    if other not in _other_spellings(word):
        return False
    # The rules also fit some misspellings, such as "surprize" and "doctour".
    return ordinary_band(word) >= max(2, ordinary_band(other) - 7) or ordinary_band(other) < 8
