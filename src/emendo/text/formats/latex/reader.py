"""Finding the prose among LaTeX's tokens."""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

from emendo.text.formats.citations import is_a_noun
from emendo.text.formats.latex import commands
from emendo.text.formats.latex.tokens import Token, partners, tokenize
from emendo.text.formats.prose import Prose, Role
from emendo.text.view import STAND_IN

SIGNS = {"~": " ", "``": '"', "''": '"', "`": "'", "--": "–", "---": "—"}
# The white space and the word that come next in a paragraph.
NEXT_WORD = re.compile(r"\s*\w*")
LAST_MARK = re.compile(r"([.,;])(?:[\s}]|\\[,;!\\]|\\(?:label|end)\{[^{}]*\}|\\nonumber)*\Z")
ACCENTED = re.compile(r"[ \t]*[a-zA-Z]")
LINE_REST = re.compile(r"[ \t]*(?:[%\r\n]|\Z)")


@lru_cache(maxsize=1024)
def _printed(symbol: str) -> str:
    return str(LatexNodes2Text().latex_to_text(symbol)) or STAND_IN


class Reader:
    def __init__(self, document: str) -> None:
        self.document, self.prose = document, Prose(document)
        self._tokens = list(tokenize(document))
        self._partners = partners(self._tokens)
        self._next = 0
        # How far the document has been read, which may be into the next token.
        self._done = 0

    def read(self) -> Prose:
        while self._next < len(self._tokens):
            self._read(self._take())
        return self.prose

    def _read(self, token: Token) -> None:
        prose, (kind, name, start, end) = self.prose, token
        match kind:
            case "text" | "[" | "]":
                prose.words(max(start, self._done), end)
            case "blank":
                prose.end_paragraph()
            case "comment":
                prose.comment(self.document[start:end])
            case "{":
                is_code = self._peek().name in commands.CODE_DECLARATIONS
                prose.open("{", Role.WORD if is_code else Role.INLINE, start)
            case "}":
                prose.close("{", end)
            case "&":
                prose.cut()
            case "$" | "\\(":
                prose.stand_in(start, self._skip_rest())
            case "$$" | "\\[":
                self._display_maths(start, end)
            case "verbatim":
                prose.empty(Role.DISPLAY, start, end)
            case "begin":
                self._environment(name, start, end)
            case "end" if name == "document":
                self._next = len(self._tokens)
            case "end":
                prose.close(name, end)
            case "macro":
                self._macro(name, start, end)
            case _:
                prose.fixed(start, end, SIGNS.get(kind, STAND_IN))

    def _environment(self, name: str, start: int, end: int) -> None:
        role = commands.ENVIRONMENTS.get(name, Role.BLOCK)
        if name == "document":
            self.prose.close("preamble", start)
        elif name in commands.MATHS:
            self._display_maths(start, end)
        elif role is Role.DISPLAY:
            self.prose.empty(role, start, self._skip_rest())
        else:
            self._skip_arguments(across_lines=False)
            self.prose.open(name, role, start)

    def _macro(self, name: str, start: int, end: int) -> None:
        prose = self.prose
        if role := commands.WITH_PROSE.get(name):
            self._skip_arguments(commands.LEADING_ARGUMENTS.get(name, 0))
            if self._argument_ahead() == "{":
                self._take()
                prose.open("{", role, start)
        elif name in commands.DECLARATIONS:
            pass
        elif name in commands.SILENT:
            prose.empty(Role.SILENT, start, self._skip_arguments(commands.SILENT[name]))
        elif name in commands.SPACES:
            prose.fixed(start, end, " ")
        elif name in commands.SYMBOLS or name in commands.ACCENTS:
            self._symbol(name, start, end)
        elif name in commands.LINE_BREAKS and not commands.TABLE.search(prose.innermost):
            prose.line_break(start, self._skip_arguments(0))
        elif name in commands.BREAKS:
            self._skip_arguments(0)
            prose.cut()
        elif name in commands.CITATIONS or name in commands.NAMING_CITATIONS:
            self._citation(name, start)
        elif name == "documentclass":
            prose.open("preamble", Role.DISPLAY, start)
        elif name == "iffalse":
            self._skip_rest()
        else:
            self._unknown(name, start)

    def _unknown(self, name: str, start: int) -> None:
        """Alone on its line a command is layout; in a sentence it is a word. Its arguments are not read."""
        if name in ("def", "gdef", "edef"):
            while self._peek().kind not in ("{", "blank"):
                self._take()
        elif name in ("input", "include") and self._peek().kind == "text":
            self._take()
        end = self._skip_arguments()
        indent = self.document[max(start - 80, 0) : start].rstrip(" \t")
        if indent[-1:] in ("", "\n", "\r") and LINE_REST.match(self.document, end):
            self.prose.cut()
        else:
            self.prose.stand_in(start, end)

    def _symbol(self, name: str, start: int, end: int) -> None:
        if name in commands.ACCENTS:
            letter = ACCENTED.match(self.document, end)
            end = self._done = letter.end() if letter else self._skip_arguments(1)
        self.prose.fixed(start, end, _printed(self.document[start:end]) if end - start < 20 else STAND_IN)

    def _citation(self, name: str, start: int) -> None:
        end = self._skip_arguments(1)
        if name in commands.NAMING_CITATIONS or (name == "cite" and is_a_noun(self.document, start)):
            self.prose.stand_in(start, end)
            self._hold_next_word()
        else:
            self.prose.empty(Role.SILENT, start, end)

    def _display_maths(self, start: int, opened: int) -> None:
        """A formula is part of its sentence, and holds the punctuation that follows it."""
        end = self._skip_rest()
        mark = LAST_MARK.search(self.document[opened : self._tokens[self._next - 1].start][-200:])
        self.prose.fixed(start, end, f" {STAND_IN}{mark[1] if mark else ''}")
        self._hold_next_word()

    def _hold_next_word(self) -> None:
        token = self._peek()
        if token.kind == "text" and (word := NEXT_WORD.match(self.document, token.start, token.end)):
            self.prose.fixed(*word.span(), word[0])
            self._done = word.end()

    def _peek(self, ahead: int = 0) -> Token:
        index, end = self._next + ahead, len(self.document)
        return self._tokens[index] if index < len(self._tokens) else Token("blank", "", end, end)

    def _take(self) -> Token:
        self._next += 1
        return self._tokens[self._next - 1]

    def _skip_rest(self) -> int:
        """Pass what the last token opened: to the end of the paragraph, if it is never closed."""
        if last := self._partners.get(self._next - 1):
            self._next = last + 1
        else:
            while self._peek().kind != "blank":
                self._take()
        return self._tokens[self._next - 1].end

    def _skip_arguments(self, most: int | None = None, across_lines: bool = True) -> int:
        """Pass a star, optional arguments, and at `most` so many others. Returns where they end."""
        end, count = self._tokens[self._next - 1].end, 0
        if self.document.startswith("*", end):
            end = self._done = end + 1
        while opener := self._argument_ahead(across_lines, braces=count != most):
            token = self._take()
            end = token.end if opener == "address" else self._skip_rest()
            count += opener != "["
        return end

    def _argument_ahead(self, across_lines: bool = True, braces: bool = True) -> str | None:
        """If only white space and comments come before an argument, move up to it and say how it opens."""
        for ahead in range(6):
            kind, _, start, end = self._peek(ahead)
            if (braces and kind in ("{", "address")) or (
                kind == "[" and self._next + ahead in self._partners
            ):
                self._next += ahead
                return kind
            gap = self.document[max(start, self._done) : end]
            is_gap = kind == "comment" or (kind == "text" and not gap.strip())
            if not is_gap or (not across_lines and "\n" in gap):
                break
        return None
