"""Spelling noise: slips of the finger, and letters that sound alike."""

import unicodedata
from random import Random

import regex

# Three letters or more, and no part of an address, a contraction or a name in code.
WORD = regex.compile(r"(?<![\w/@.'])(?:\p{L}\p{M}*){3,}(?![\w/@']|\.\w)")
KEYBOARDS = {
    "en": "qwertyuiop asdfghjkl zxcvbnm",
    "de": "qwertzuiopü asdfghjklöä yxcvbnm",
    "fr": "azertyuiop qsdfghjklm wxcvbn",
    "el": ";ςερτυθιοπ ασδφγηξκλ ζχψωβνμ",
    "ru": "йцукенгшщзхъ фывапролджэ ячсмитьбю",
    "uk": "йцукенгшщзхї фівапролджє ячсмитьбю",
}
# Each group's spellings are mistaken for each other.
SOUNDS = {
    "en": "a/e e/i o/u a/o i/y ie/ei ea/ee/ie ea/e ou/o/u ou/ow oo/u au/ou ai/ay/ei er/ar/or/ur/ir c/s c/k "
    "ck/k ph/f s/z wh/w th/t ch/sh gh/g qu/cu g/j x/cs sc/s tion/sion/cion ance/ence ant/ent able/ible "
    "ous/us ful/full le/el/al ly/ley ght/gth/t",
    "de": "ä/e ie/i ei/ai eu/äu ss/ß/s f/v d/t g/k b/p ck/k tz/z ah/a eh/e oh/o",
    "fr": "é/er/ez è/ai/ê au/eau/o an/en in/ain/ein c/ss/s ç/ss ph/f g/j qu/k",
    "el": "ι/η/υ/ει/οι ί/ή/ύ/εί ο/ω ό/ώ ε/αι έ/αί",
    "ru": "а/о е/и е/я ы/и з/с д/т б/п в/ф ж/ш тся/ться ъ/ь",
    "uk": "е/и и/і і/ї а/о у/в з/с д/т г/ґ г/х ться/тся щ/шч йо/ьо",
}
CAPITALISED_NOUNS = {"de"}


class SpellingNoise:
    """Doubling, dropping and swapping work in any alphabet; the tables above add a language's own slips."""

    def __init__(self, rate: float, language: str = "en") -> None:
        self.rate, self.language = rate, language
        self.neighbours = _neighbours(KEYBOARDS.get(language, KEYBOARDS["en"]).split())
        groups = [group.split("/") for group in SOUNDS.get(language, "").split()]
        self.sounds = [
            (right, wrong) for group in groups for right in group for wrong in group if right != wrong
        ]

    def __call__(self, sentence: str, rng: Random) -> str:
        lengths = [len(word) for word in WORD.findall(sentence)]

        def noisy(match: regex.Match[str]) -> str:
            word = match[0]
            # A corrector must not learn to respell names and acronyms.
            may_have_capital = self.language in CAPITALISED_NOUNS or not sentence[: match.start()].strip(
                "\"'("
            )
            tail = word[1:] if may_have_capital else word
            # Long words are misspelt more often.
            if rng.random() >= self.rate * len(word) * len(lengths) / sum(lengths) or tail != tail.lower():
                return word
            wrong = self.misspelt(word.lower(), rng)
            return wrong.capitalize() if word[0].isupper() else wrong

        return WORD.sub(noisy, sentence)

    def misspelt(self, word: str, rng: Random) -> str:
        """A lower-case word with one error, seldom in its first letter."""
        letters = regex.findall(r"\X", word)
        inner = range(1, len(letters))

        def spliced(start: int, count: int, new: str) -> str:
            return "".join([*letters[:start], new, *letters[start + count :]])

        slips = [(at, key) for at in inner for key in self.neighbours.get(letters[at], "")]
        sounds = [
            word[:at] + wrong + word[at + len(right) :]
            for right, wrong in self.sounds
            for at in range(1, len(word))
            if word.startswith(right, at)
        ]
        kinds = [  # Each with its weight.
            (6, sounds),
            (6, [spliced(at, 1, "") for at in inner if letters[at] == letters[at - 1]]),
            (4, [spliced(at, 1, unicodedata.normalize("NFD", letters[at])[0]) for at in inner]),
            (4, [spliced(at, 1, "") for at in inner]),
            (3, [spliced(at, 2, letters[at + 1] + letters[at]) for at in inner[:-1]]),
            (2, [spliced(at, 0, letters[at]) for at in inner if letters.count(letters[at]) == 1]),
            (2, [spliced(at, 1, key) for at, key in slips]),
            (1, [spliced(at + rng.randrange(2), 0, key) for at, key in slips]),
        ]
        options = [[wrong for wrong in spellings if wrong != word] for _, spellings in kinds]
        weights = [weight * bool(possible) for (weight, _), possible in zip(kinds, options, strict=True)]
        return rng.choice(rng.choices(options, weights)[0]) if any(weights) else word


def _neighbours(rows: list[str]) -> dict[str, list[str]]:
    """The keys that touch each key. Each row sits half a key to the right of the one above."""
    places = {
        key: complex(x + y / 2, y) for y, row in enumerate(rows) for x, key in enumerate(row) if key.isalpha()
    }
    return {key: [other for other in places if 0 < abs(places[other] - places[key]) < 1.2] for key in places}
