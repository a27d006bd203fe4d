"""British and American spellings, neither of which is an error."""

import re

from emendo.text.english.lexicon import ordinary_band

# From British to American.
RULES = [
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3}[iy])s(?=e|ing|ation|abl)", "z"),
    (r"(?<=\w\w[tb])re(?=s?$|d$)", "er"),
    (r"(?<=\w{3}[aeo])ll(?=ed|ing|er|or|ous)", "l"),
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
moustache mustache, draught draft, kerb curb, sulphur sulfur, manoeuvr maneuver, enquir inquir,
centred centered
"""
STEMS = [pair.split() for pair in PAIRS.split(",")]


def _is_british_for(british: str, american: str) -> bool:
    by_rule = any(re.sub(pattern, replacement, british) == american for pattern, replacement in RULES)
    return by_rule or any(british.startswith(a) and british.replace(a, b, 1) == american for a, b in STEMS)


def are_variants(word: str, other: str) -> bool:
    """Whether two lower-case words are one word in the two spellings."""
    if word == other or not (_is_british_for(word, other) or _is_british_for(other, word)):
        return False
    # The rules also fit some misspellings, such as "surprize" and "doctour".
    return ordinary_band(word) >= max(2, ordinary_band(other) - 7) or ordinary_band(other) < 8
