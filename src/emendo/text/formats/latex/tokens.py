"""LaTeX as tokens, each opening one paired with its end.

pylatexenc reads the tokens. Its tree is not used, since definitions such as `\\def\\be{\\begin{equation}}`
and files that are only part of a document do not nest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker  # type: ignore[import-untyped]

from emendo.text.formats.latex.commands import CONDITIONAL, VERBATIM

BLANK_LINE = r"\n[ \t]*\n"
# What is quicker, or only right, to take in one step: the tokenizer goes by characters and knows no verbatim.
WHOLE = re.compile(
    rf"(?P<blank>{BLANK_LINE}\s*)"
    rf"|(?P<text>(?:[^\\%{{}}$&~`'\[\]\n-]+|(?!{BLANK_LINE})\n|'(?!')|-(?!-))+)"
    rf"|(?P<comment>%[^\n]*(?:(?!{BLANK_LINE})\n[ \t]*)?)"
    r"|(?P<bracket>[\[\]])"
    r"|\\(?P<edge>begin|end)[ \t]*\{(?P<environment>[^{}\n]{1,80})\}"
    r"|(?P<code>\\(?:[vV]erb\*?|lstinline|mintinline|url|path)(?![a-zA-Z])(?:\[[^\]\n]{0,200}\])?"
    r"(?:\{\w+\}(?=[|!+]))?(?P<mark>[^\s{\w])[^\n]{0,1000}?(?P=mark)"
    r"|\\(?:url|path|nolinkurl|lstinline)\{[^{}\n]{0,2000}\})"
    r"|(?P<address>(?<=\\href)\{[^{}\n]{0,2000}\})"
)
OWN_VERBATIM = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\{(\w+)\}")
SHORTHAND = re.compile(r"\\(?:(?:re)?newcommand\{?|def)\\([a-zA-Z]+)\}?\s*\{\\(begin|end)\{(\w+)\*?\}\}")
PAIRS = {"}": "{", "]": "[", "\\)": "\\(", "\\]": "\\["}


class Token(NamedTuple):
    """`kind` is text, blank, comment, code, address, verbatim, begin, end, macro, or the sign itself."""

    kind: str
    name: str
    start: int
    end: int


def tokenize(document: str) -> Iterator[Token]:
    # The tokenizer knows only line feeds, and wants something after a last backslash.
    source = document.replace("\r\n", " \n").replace("\r", "\n") + " "
    walker = LatexWalker(source)
    state = walker.make_parsing_state()
    own_verbatim = set(OWN_VERBATIM.findall(source))
    shorthands = {macro: (edge, name) for macro, edge, name in SHORTHAND.findall(source)}
    position = int(source.startswith("\ufeff"))
    while position < len(document):
        kind, name, end = "", "", position
        if whole := WHOLE.match(source, position):
            kind, name, end = whole["edge"] or str(whole.lastgroup), whole["environment"] or "", whole.end()
            if kind == "bracket":
                kind = whole[0]
            elif kind == "begin" and (name in own_verbatim or VERBATIM.search(name)):
                last = source.find(f"\\end{{{name}}}", end)
                kind, end = "verbatim", len(source) if last < 0 else source.index("}", last) + 1
        else:
            read = walker.get_token(position, environments=False, parsing_state=state)
            end = position + read.len - len(read.post_space)
            kind = source[position:end]
            if read.tok == "macro":
                kind, name = shorthands.get(read.arg, ("macro", read.arg))
        yield Token(kind, name.removesuffix("*"), position, min(end, len(document)))
        position = end


def partners(tokens: list[Token]) -> dict[int, int]:
    """For each group, environment, formula and conditional that ends, the index of its last token.

    Only a group, an environment or a conditional may hold a blank line.
    """
    found: dict[int, int] = {}
    lasting: defaultdict[str, list[int]] = defaultdict(list)
    # Brackets and formulas pair within one group, as in `$\text{if $x$}$`.
    groups: list[dict[str, int]] = [{}]
    for index, (kind, name, _, _) in enumerate(tokens):
        if kind == "macro" and CONDITIONAL.fullmatch(name):
            kind, name = "begin", "fi"
        if kind in ("{", "begin"):
            lasting[name].append(index)
            groups += [{}] * (kind == "{")
        elif kind in ("}", "end") or name == "fi":
            if lasting[name]:
                found[lasting[name].pop()] = index
                del groups[len(groups) - (kind == "}") :]
        elif kind == "blank":
            groups[-1].clear()
        elif kind == "$$" and "$" in groups[-1]:
            pass  # One formula ends and the next starts.
        elif (opener := PAIRS.get(kind, kind)) in groups[-1] and kind not in PAIRS.values():
            found[groups[-1].pop(opener)] = index
        elif kind in ("$", "$$", *PAIRS.values()):
            groups[-1].setdefault(kind, index)
    return found
