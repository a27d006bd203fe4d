"""A passage as a model sees it: on one line, with straight quotes, and without what would only confuse it."""

from unicodedata import is_normalized, normalize

import regex

from emendo.text.passages import Change, Passage, Piece
from emendo.text.typography import STRAIGHT

STAND_IN = "example.com"
UNSEEN = (
    r"\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u20e3"
)
IRREGULAR = regex.compile(
    rf"(?P<gap>(?! [^\s{UNSEEN}])[\s{UNSEEN}]+)"
    rf"""|(?<![^\s{UNSEEN}])[(\[<"']*+(?P<odd>(?=[!-~]{{0,40}}[./\\@_:][\w/]|[!-~]{{41}})[^\s{UNSEEN}]+)"""
    r"|(?P<decomposed>\p{L}\p{NFC_QC=Maybe}+|[ﬀ-ﬆ])"  # Accents and ligatures, as a PDF may keep them.
)
ADDRESS = regex.compile(
    r"://|[@\\_]|^(?:www\.|mailto:|[~.]{0,2}/)|/.*[/.]|[!-~]{41}|^\.\w+$"
    r"|\w\.(?:com|org|net|edu|gov|io|dev|co|uk|de|fr|[a-z]*\d[a-z\d]*|py|js|ts|sh|md|txt|pdf|docx?|html?|json|toml"
    r"|ya?ml|xml|csv|png|jpe?g|exe|zip)(?<=[a-z].*)\b"
)
# What some keyboards give for an apostrophe. Elsewhere these are accents, primes or letters.
APOSTROPHE = regex.compile(r"(?<=[A-Za-z])[´`ʼ′](?=(?i:[dmst]|ll|re|ve|clock)\b)")
MARKS = STRAIGHT | str.maketrans("‐‑", "--")
EMPHASIS = regex.compile(r"""(?<![^\s("'])_(\p{L}[^_]{0,200}(?<=[\p{L}.,!?]))_(?!\w|\.\w)""")
TYPED_EMOJI = regex.compile(r"(?<!\S)(?::[a-z+][a-z\d_]{1,40}:|[:;]-?[()DP])(?![\w`])")
LAYOUT = regex.compile(r"\s*[^\S \xa0]\s*")


class View(Passage):
    def __init__(self, prose: str) -> None:
        self.prose = prose
        straight = _without_marks(_straightened(prose))
        pieces: list[Piece] = []
        position = 0
        for match in IRREGULAR.finditer(straight):
            if match["gap"]:
                piece = Piece(*match.span(), " " * any(map(str.isspace, match["gap"])), False)
            elif match["decomposed"]:
                piece = Piece(*match.span(), normalize("NFKC", match["decomposed"]), False)
            elif ADDRESS.search(word := _without_outer_marks(match["odd"])) and word.strip("_"):
                start = match.start() if word.count(")") > word.count("(") else match.start("odd")
                piece = Piece(start, match.start("odd") + len(word), STAND_IN, False)
            else:
                continue
            pieces += Piece(position, piece.start, straight[position : piece.start]), piece
            position = piece.end
        super().__init__([*pieces, Piece(position, len(prose), straight[position:])])

    def place(self, change: Change) -> Change | None:
        """A change to the view as a change to the prose that keeps its line breaks and tabs."""
        start, end = self.span(change.start, change.end)
        original = self.prose[start:end]
        if _words(original) != _words(self.text[change.start : change.end]):
            return None
        decomposed = not is_normalized("NFC", original)
        placed = Change(
            start, end, normalize("NFD", change.replacement) if decomposed else change.replacement
        )
        return self._with_layout(placed, gaps) if (gaps := LAYOUT.findall(original)) else placed

    def _with_layout(self, change: Change, gaps: list[str]) -> Change | None:
        start, end, replacement = change
        if replacement.count(" ") < len(gaps):
            # The change has no space for the break to take, so it takes the one before, or the one after.
            if before := regex.compile(r"(?r)(?<=\S) \S*").match(self.prose, 0, start):
                start, replacement = before.start(), before[0] + replacement
            elif after := regex.compile(r"\S* (?=\S)").match(self.prose, end):
                end, replacement = after.end(), replacement + after[0]
        *words, rest = replacement.split(" ", len(gaps))
        if len(words) < len(gaps):
            return None
        replacement = "".join(word + gap for word, gap in zip(words, gaps, strict=True)) + rest
        if not rest and self.prose.endswith(gaps[-1], start, end):
            end, replacement = end - len(gaps[-1]), replacement.removesuffix(gaps[-1])
        return Change(start, end, replacement)


def _without_outer_marks(word: str) -> str:
    """An address or a call keeps its own brackets, in pairs, or a model would drop the one that was left."""
    inner = word.rstrip(".,;:!?)]>\"'")
    for opening, closing in "()", "[]":
        if (unclosed := inner.count(opening) - inner.count(closing)) > 0:
            *closed, rest = word[len(inner) :].split(closing, unclosed)
            inner = word.removesuffix(rest) if len(closed) == unclosed else inner.partition(opening)[0]
    return inner


def _straightened(text: str) -> str:
    return APOSTROPHE.sub("'", text.translate(MARKS))


def _without_marks(text: str) -> str:
    """Each character of ":smile:" or ":)", and each mark of emphasis, becomes one that is not seen."""
    return EMPHASIS.sub("\u200b\\1\u200b", TYPED_EMOJI.sub(lambda emoji: "\u200b" * len(emoji[0]), text))


def _words(text: str) -> list[str]:
    return normalize("NFKC", _straightened(text)).split()
