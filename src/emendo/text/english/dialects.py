"""British and American spellings, neither of which is an error."""

import re
from itertools import product, starmap

from emendo.text.english.inflection import analyses, shared_base
from emendo.text.english.lexicon import RARE, ordinary_band

# From British to American.
RULES = [
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3}[iy])s(?=e|ing|ation|abl)", "z"),
    (r"(?<=\w\w[tb])re(?=s?$|d$)", "er"),
    (r"(?<=\w{3}[aeo])ll(?=ed|ing|er|or|ous|ist)", "l"),
    (r"(?<=lfi|nro|ski|sta|sti|.wi)l(?=ment|ful|s?$)", "ll"),
    (r"(?<=\w{3}og)ue", ""),
    (r"(?<=def|off|lic|ret)enc", "ens"),
    (r"(?<=gram)me", ""),
    (r"(?<=\w)[ao]e(?=\w{3})", "e"),
    (r"(?<=\w{3}[dg])e(?=ment)|(?<=^ag)e(?=ing)", ""),
    (r"(?<=ward)s$|(?<=among)st$", ""),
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
IZE = re.compile(r"(?<=\w{3}[iy])[sz](?:e[sd]?|ing|ations?)$")
STEMS = [pair.split() for pair in PAIRS.split(",")]


def _is_british_for(british: str, american: str) -> bool:
    by_rule = any(re.sub(pattern, replacement, british) == american for pattern, replacement in RULES)
    return by_rule or any(british.startswith(a) and british.replace(a, b, 1) == american for a, b in STEMS)


def loses_its_suffix(word: str, others: list[str]) -> bool:
    """As "economise" would in "economies". Clean text may have such a verb only in the other spelling."""
    if not (ending := IZE.search(word)) or any(map(IZE.search, others)):
        return False
    stem = word[: ending.start()] + ("z" if ending[0][0] == "s" else "s")
    return any(ordinary_band(stem + other) for other in ("e", "es", "ed", "ing", "ation"))


def are_variants(word: str, other: str) -> bool:
    """Whether two lower-case words are one word in the two spellings, perhaps with another ending."""
    bases = ([base for base in analyses(one) if ordinary_band(base) >= RARE] for one in (word, other))
    inflected = not shared_base(word, other) and any(starmap(_are_variants, product(*bases)))
    return inflected or _are_variants(word, other)


def _are_variants(word: str, other: str) -> bool:
    if word == other or not (_is_british_for(word, other) or _is_british_for(other, word)):
        return False
    # The rules also fit some misspellings, such as "surprize" and "doctour".
    return ordinary_band(word) >= max(2, ordinary_band(other) - 7) or ordinary_band(other) < 8
