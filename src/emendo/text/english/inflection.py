"""The forms of English verbs and nouns."""

from collections import defaultdict
from functools import lru_cache

from emendo.text.english.lexicon import RARE, ordinary_band

# The base form, the past, and the participle where it differs from the past.
IRREGULAR_VERBS = """
arise arose arisen, awake awoke awoken, bear bore born, beat beat beaten, become became become,
begin began begun, bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken,
breed bred, bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
come came come, creep crept, deal dealt, dig dug, do did done, draw drew drawn, dream dreamt,
drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go went gone,
grow grew grown, hang hung, have had, hear heard, hide hid hidden, hold held, keep kept, know knew known,
lay laid, lead led, learn learnt, leave left, lend lent, lie lay lain, light lit, lose lost, make made,
mean meant, meet met, overcome overcame overcome, pay paid, ride rode ridden, ring rang rung,
rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken,
shine shone, shoot shot, show showed shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
sleep slept, slide slid, speak spoke spoken, spell spelt, spend spent, spin spun, stand stood,
steal stole stolen, stick stuck, strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung,
take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
understand understood, wake woke woken, wear wore worn, weep wept, win won, withdraw withdrew withdrawn,
write wrote written, cost cost, cut cut, hit hit, hurt hurt, let let, put put, quit quit,
read read, set set, shut shut, split split, spread spread
"""
IRREGULAR_PLURALS = """
child children, man men, woman women, person people, foot feet, tooth teeth, mouse mice, goose geese,
life lives, wife wives, knife knives, leaf leaves, half halves, shelf shelves, thief thieves, wolf wolves,
phenomenon phenomena, criterion criteria, analysis analyses, crisis crises, medium media
"""
IRREGULAR_DEGREES = {"better": "good", "best": "good", "worse": "bad", "worst": "bad"}
DIALECT_PASTS = {"brang": "bring", "brung": "bring"}
SUFFIXES = {
    "s": [("s", ""), ("es", ""), ("ies", "y")],
    "past": [("ed", ""), ("ed", "e"), ("ied", "y")],
    "ing": [("ing", ""), ("ing", "e"), ("ying", "ie")],
    "degree": [("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")],
}
SAME_ENDING = {"participle": "past", "plural": "s"}


def _irregular_forms() -> dict[tuple[str, str], str]:
    forms = {}
    for base, *parts in map(str.split, IRREGULAR_VERBS.split(",")):
        forms[base, "participle"], forms[base, "past"] = parts[-1], parts[0]
    for singular, plural in map(str.split, IRREGULAR_PLURALS.split(",")):
        forms[singular, "plural"] = plural
    return forms | {("have", "s"): "has"}


IRREGULAR_FORMS = _irregular_forms()


def _irregular() -> dict[str, dict[str, str]]:
    forms: dict[str, dict[str, str]] = defaultdict(dict)
    for (base, form), word in IRREGULAR_FORMS.items():
        forms[word][base] = form
    for word, base in IRREGULAR_DEGREES.items():
        forms[word][base] = "degree"
    for word, base in DIALECT_PASTS.items():
        forms[word][base] = "past"
    be = {"am": "present", "are": "present", "is": "s", "was": "past", "were": "past", "been": "participle"}
    for word, form in be.items():
        forms[word]["be"] = form
    return dict(forms)


IRREGULAR = _irregular()


def analyses(word: str) -> dict[str, str]:
    """Each base form that a lower-case word may have, with the name of its form."""
    found = {}
    for form, endings in SUFFIXES.items():
        for ending, restored in endings:
            if word.endswith(ending) and len(word) > len(ending) + 1:
                stem = word.removesuffix(ending)
                found[stem + restored] = form
                if form != "s" and stem[-1] == stem[-2]:
                    found[stem[:-1]] = form
    return found | IRREGULAR.get(word, {}) | {word: "base"}


def shared_base(word: str, other: str) -> tuple[str, str, str] | None:
    """The base form of two forms of one word, and the name of each form."""
    ours, theirs = analyses(word), analyses(other)
    base = max(ours.keys() & theirs.keys(), key=lambda base: (ordinary_band(base), base), default=None)
    return (base, ours[base], theirs[base]) if base and ordinary_band(base) else None


def verb_odds(base: str, ending: str = "ing") -> int:
    """By how many bands a verb's ending is commoner on a word than "-s": high for verbs, low for nouns."""
    stems = base, base.removesuffix("e"), base + base[-1]
    plurals = base + "s", base + "es", base[:-1] + "ies"
    return max(ordinary_band(stem + ending) for stem in stems) - max(map(ordinary_band, plurals))


@lru_cache(4096)
def inflections(base: str, form: str) -> set[str]:
    """The spellings of one form of a word, such as "learnt" and "learned". There may be none."""
    if form == "base":
        return {base}
    endings = SUFFIXES[SAME_ENDING.get(form, form)]
    stems = [(base.removesuffix(lost), ending) for ending, lost in endings if base.endswith(lost)]
    regular = {stem + ending for stem, ending in stems} | {base + base[-1] + end for end, _ in endings}
    irregular = {IRREGULAR_FORMS[base, form]} if (base, form) in IRREGULAR_FORMS else set()
    if irregular == {"gotten"}:
        irregular.add("got")
    return irregular | {word for word in regular if ordinary_band(word) >= RARE - 1}


def regularised(word: str) -> dict[str, str]:
    """The irregular forms that a word such as "taked" or "childs" would stand for, and the name of each."""
    found = {}
    for base, form in ({} if word in IRREGULAR else analyses(word)).items():
        for name in {"past": ("past", "participle"), "s": ("plural",)}.get(form, ()):
            if (base, name) in IRREGULAR_FORMS:
                found[IRREGULAR_FORMS[base, name]] = name
    return found
