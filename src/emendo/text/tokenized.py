"""Between natural text and the tokens of the benchmarks, which spaCy or NLTK made."""

import re
from collections.abc import Iterator, Sequence

from emendo.text.english.words import FUNCTION_WORDS

CLITIC = r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?!\w)"
CLINGS_LEFT = re.compile(rf"{CLITIC}|[.,;:!?%)\]}}”’]+|''", re.IGNORECASE)
CLINGS_RIGHT = {"(", "[", "{", "$", "£", "“", "‘", "``"}
TREEBANK_QUOTES = {"``": '"', "''": '"'}
# Both tokenisers cut these words in two.
HALVES = {"[Cc]an": "not", "[Gg]on": "na", "[Gg]ot": "ta"}
CUT = re.compile("|".join(map(" ".join, HALVES.items())))
UNCUT = re.compile("|".join(rf"\b{first}(?={second}\b)" for first, second in HALVES.items()))
ABBREVIATION = r"(?:[a-z]\.){2,}|(?:mrs?|ms|dr)\.|etc\.(?=,)"
WORD = rf"(?:(?!{CLITIC})\w)+(?:(?!{CLITIC})[{{joiners}}](?:(?!{CLITIC})\w)+)*"
TOKENS = {
    split: re.compile(
        rf"{CLITIC}|{ABBREVIATION}|\d+(?:[.,:]\d+)+|{WORD.format(joiners=joiners)}|\.{{2,}}|\S", re.IGNORECASE
    )
    for split, joiners in ((True, "'’"), (False, "'’-"))
}


def splits_hyphens(document: str) -> bool:
    """spaCy writes "well - known" where NLTK writes "well-known"."""
    return len(re.findall(r"[a-z] - [a-z]", document)) > len(re.findall(r"[a-z]-[a-z]", document))


def tokenize(text: str, split_hyphens: bool) -> list[str]:
    tokens: list[str] = TOKENS[split_hyphens].findall(UNCUT.sub(r"\g<0> ", text))
    return tokens


def natural_forms(tokens: Sequence[str], split_hyphens: bool) -> Iterator[tuple[str, str]]:
    """For each token, the space before it in natural text, and how it is written there."""
    open_quotes: set[str] = set()
    previous, clinging = "", True
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        left, right = bool(CLINGS_LEFT.fullmatch(token)), token in CLINGS_RIGHT
        if token in ('"', "'"):
            possessive = token == "'" and previous.endswith("s") and tokens.count("'") == 1
            left = (
                token in open_quotes or possessive or not following or bool(CLINGS_LEFT.fullmatch(following))
            )
            right = not left
            open_quotes = open_quotes - {token} if left else open_quotes | {token}
        elif token == "-" and split_hyphens:
            left = right = previous.isalnum() and following.isalnum() and not _opens_clause(following)
        elif CUT.fullmatch(f"{previous} {token}"):
            left = True
        yield "" if left or clinging else " ", TREEBANK_QUOTES.get(token, token)
        previous, clinging = token, right


def _opens_clause(word: str) -> bool:
    """Whether a "-" before this word is a dash; "check - in" and "face - to - face" have hyphens."""
    return word.lower() in FUNCTION_WORDS - {"in", "to", "up", "on", "off", "out", "of", "down", "like"}


def detokenize(line: str, split_hyphens: bool = True) -> str:
    return "".join(space + form for space, form in natural_forms(line.split(), split_hyphens))
