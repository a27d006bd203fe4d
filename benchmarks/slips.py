"""Put one slip into sound sentences, and count how often the default level restores them exactly.

python benchmarks/slips.py data [--model DIR]

Learners' corpora hold few of these, and never alone in fluent text.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from random import Random

import regex

import emendo
from emendo.files import read_lines
from emendo.pseudo.spelling import SpellingNoise
from emendo.text.english.confusions import OTHERS
from emendo.text.english.forms import PLURAL, SINGULAR, adjectives, is_gradable, is_graded
from emendo.text.english.inflection import IRREGULAR_FORMS, analyses
from emendo.text.english.lexicon import COMMON, is_a_name, ordinary_band, partings
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.typography import plain

type Slip = Callable[[str, Random], str]

MISTYPED = SpellingNoise(rate=1).misspelt
OTHER_NUMBER = SINGULAR | PLURAL
PASTS = {past: base for (base, form), past in IRREGULAR_FORMS.items() if form == "past" and past != base}
PARTICIPLES = {IRREGULAR_FORMS[base, "participle"]: past for past, base in PASTS.items()}


def mistyped_until(wanted: Callable[[str], bool]) -> Slip:
    """It leaves a word as it is if thirty slips make none that is wanted."""

    def slip(word: str, rng: Random) -> str:
        typed = (MISTYPED(word, rng) for _ in range(30))
        return next((one for one in typed if one != word and wanted(one)), word)

    return slip


def as_two_words(word: str, _: Random) -> str:
    return next((" ".join(parts) for parts in partings(word) if FUNCTION_WORDS.isdisjoint(parts)), word)


def with_more_for_its_ending(word: str, _: Random) -> str:
    bases = (base for base, form in analyses(word).items() if form == "degree" and is_gradable(base))
    return next((f"more {base}" for base in bases if ordinary_band(base) >= COMMON), word)


def with_a_space(word: str, rng: Random) -> str:
    cut = rng.randrange(1, len(word))
    return f"{word[:cut]} {word[cut:]}"


def with_a_half_mistyped(word: str, rng: Random) -> str:
    halves, which = word.split("-"), rng.randrange(2)
    halves[which] = MISTYPED(halves[which], rng)
    return "-".join(halves)


def with_the_space_moved(words: str, rng: Random) -> str:
    letters, cut = words.replace(" ", ""), words.index(" ") + rng.choice([-1, 1])
    return f"{letters[:cut]} {letters[cut:]}"


# For each kind, the words that it can befall and what it makes of them.
KINDS: dict[str, tuple[str, Slip]] = {
    "A mistyped word": ("[a-z]{4,}", MISTYPED),
    "A word for one like it": ("|".join(OTHERS), lambda word, rng: rng.choice(OTHERS[word])),
    "A word twice": ("[a-z]+", lambda word, _: f"{word} {word}"),
    "A lost space": ("[a-z]+ [a-z]+", lambda words, _: words.replace(" ", "")),
    "A lost apostrophe": (r"\w+'[a-z]+", lambda word, _: word.replace("'", "")),
    "A slip that makes another word": (
        "[a-z]{2,5}",
        mistyped_until(lambda word: ordinary_band(word) >= COMMON),
    ),
    "Two words twice": ("[a-z]+ [a-z]+", lambda words, _: f"{words} {words}"),
    "A stray space": ("[a-z]{4,}", with_a_space),
    "A space one letter off": ("[a-z]{2,} [a-z]{2,}", with_the_space_moved),
    '"Is" for "are", and the like': ("|".join(OTHER_NUMBER), lambda verb, _: OTHER_NUMBER[verb]),
    'An irregular verb with "-ed"': ("|".join(PASTS), lambda past, _: PASTS[past].removesuffix("e") + "ed"),
    "The past for the participle": (
        f"(?<=(?:have|has|had|been?) )(?:{'|'.join(PARTICIPLES)})",
        lambda participle, _: PARTICIPLES[participle],
    ),
    '"More" before a comparative': ("[a-z]+er", lambda word, _: f"more {word}" if is_graded(word) else word),
    '"More tall" for "taller"': ("[a-z]+er", with_more_for_its_ending),
    "An adjective for its adverb": ("[a-z]+ly", lambda word, _: next(iter(adjectives(word)), word)),
    "A word as two other words": ("[a-z]{7,}", as_two_words),
    "A slip that makes a name": ("[a-z]{4,6}", mistyped_until(is_a_name)),
    "A stray space in a name": ("(?<=[a-z] )[A-Z][a-z]{3,}", with_a_space),
    "A mistyped half of a hyphenated word": ("[a-z]{4,}-[a-z]{4,}", with_a_half_mistyped),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    corrector, rng = emendo.Corrector(args.model), Random(0)
    prose = list(map(plain, read_lines(args.data / "clean/edited-prose.txt")))
    sound = [result.text for result in corrector.correct_many(prose, "lines") if not result.edits]
    print("| slip | sentences | restored |\n|---|--:|--:|")
    for kind, (pattern, slip) in KINDS.items():
        meant = {}
        for sentence in sound:
            if words := list(regex.finditer(rf"(?<![\w'-])(?:{pattern})(?![\w'-])", sentence)):
                word = rng.choice(words)
                if (typed := slip(word[0], rng)) != word[0]:
                    meant[sentence[: word.start()] + typed + sentence[word.end() :]] = sentence
        results = zip(corrector.correct_many(meant, "lines"), meant.values(), strict=True)
        restored = sum(result.text == sentence for result, sentence in results)
        print(f"| {kind} | {len(meant)} | {restored / len(meant):.0%} |", flush=True)


if __name__ == "__main__":
    main()
