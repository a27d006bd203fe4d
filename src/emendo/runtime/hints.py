"""What a sentence's letters give away, where the decoding sees only tokens and would miss it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from emendo.text.english.articles import ODD_ARTICLE
from emendo.text.english.compounds import parted
from emendo.text.english.confusions import OTHERS, WORD, stands_for
from emendo.text.english.misfits import due_in_place_of, words
from emendo.text.english.names import mistyped_as_a_name
from emendo.text.english.readings import respellable
from emendo.text.english.repeats import repeated
from emendo.text.english.words import AUXILIARIES, DEGREE_WORDS, FUNCTION_WORDS
from emendo.text.sentences import Span

SPACE = "Ġ"  # To a byte-level vocabulary.
# The dictionary wants the model's opinion of a reading that has about a hundredth of the copy's chance.
AFTER_A_SLIP = 64
# A less suspect word is hardly ever a slip for another, and most words are less suspect.
WORTH_A_SEARCH = 0.02
# Even a word in the wrong form is hardly ever less suspect than this.
WORTH_A_LOOK = 0.002
# A detector may blame the cue in its place, such as the "is" of "he is used to work".
SUSPECT_CUE, CUE_TOKENS = 0.05, 3
# These hardly ever fit a frame in sound text, so it costs little to look at them all.
SELDOM_FRAMED = (FUNCTION_WORDS - AUXILIARIES) | DEGREE_WORDS
# A detector has seldom met these as slips.
OVERLOOKED = OTHERS.keys() - FUNCTION_WORDS


class Hints(NamedTuple):
    """Places in a source."""

    pieces: Collection[int] = ()
    """A word goes on after these. It may be misspelt, and no shortlist knows which word was meant."""
    suspects: Collection[int] = ()
    """What a detector overlooks: an odd article, a non-word, a repeated word, a word in the wrong form."""
    rivals: Mapping[int, dict[int, float]] = {}
    """The tokens with which a word would become one that it may have been written for, and how much likelier
    each is than a model thinks."""
    cues: Collection[int] = ()
    """These decide the form of a later word, which a sketch of them may not."""


def hints(tokenizer: Tokenizer, language: str, source: list[int], suspicion: Sequence[float]) -> Hints:
    initials = ((tokenizer.id_to_token(token) or SPACE)[0] for token in source[1:])
    pieces = {place for place, initial in enumerate(initials) if initial.isalpha() and initial != SPACE}
    if language != "en":
        return Hints(pieces)
    encoding = tokenizer.encode(text := tokenizer.decode(source).strip())
    if encoding.ids != source:
        return Hints(pieces)
    ends = [end for _, end in encoding.offsets[:-1]]
    rivals: dict[int, dict[int, float]] = defaultdict(dict)
    cues: set[int] = set()

    def tokens_of(word: Span) -> Span:
        return bisect_right(ends, word[0]), bisect_right(ends, word[1])

    def suspicion_of(word: Span) -> float:
        start, stop = tokens_of(word)
        return max(suspicion[start : stop + 1])

    def follows_a_suspect(word: Span) -> bool:
        start, _ = tokens_of(word)
        return max(suspicion[max(start - CUE_TOKENS, 0) : start + 1]) >= SUSPECT_CUE

    def add_rivals(word: Span, readings: Mapping[str, float]) -> None:
        """Each at the place where its reading leaves the source."""
        start, stop = tokens_of(word)
        lead = text[word[0] - 1 : word[0]]  # A word has other tokens after a bracket.
        skipped = len(_tokens(tokenizer, lead.strip()))
        for reading, commoner in readings.items():
            tokens = [*_tokens(tokenizer, lead + reading)[skipped:], source[stop]]
            for place, token in enumerate(tokens, start):
                if token != source[place]:
                    rivals[place][token] = max(commoner, rivals[place].get(token, 0))
                    break

    for word, readings in [*respellable(text), *repeated(text)]:
        add_rivals(word.span(), dict.fromkeys(readings, AFTER_A_SLIP))
    for word, joined, commoner, _ in parted(text):
        add_rivals(word.span(), {joined: commoner})
    for word in words(text):
        suspect = word[0].split()[0] in SELDOM_FRAMED or suspicion_of(word.span()) >= WORTH_A_LOOK
        if (suspect or follows_a_suspect(word.span())) and (due := due_in_place_of(word)):
            add_rivals(word.span(), dict.fromkeys(due.forms, due.commoner))
            cues.update(range(*tokens_of((due.start, word.start()))))
    suspects = {*rivals, *(tokens_of(article.span())[0] for article in ODD_ARTICLE.finditer(text))}
    for word in WORD.finditer(text):
        if odd_name := mistyped_as_a_name(word[0]):
            suspects.update(range(*tokens_of(word.span())))
        if odd_name or word[0] in OVERLOOKED or suspicion_of(word.span()) >= WORTH_A_SEARCH:
            add_rivals(word.span(), stands_for(word))
    return Hints(pieces, suspects, rivals, cues)


@lru_cache(4096)
def _tokens(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False).ids
