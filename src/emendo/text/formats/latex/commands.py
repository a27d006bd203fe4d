"""What LaTeX's common commands and environments mean for the prose around them."""

import re

from emendo.text.formats.prose import Role


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WITH_PROSE = {
    Role.INLINE: """alert colorbox emph enquote foreignlanguage hl href hyperref mbox text textbf textcolor
        textit textmd textnormal textrm textsc textsf textsl textup uline underline""",
    Role.FRAGMENT: """chapter framesubtitle frametitle multicolumn multirow paragraph part section
        subparagraph subsection subsubsection""",
    Role.ASIDE: "caption captionof endnote footnote footnotetext marginpar subcaption subtitle thanks title",
    Role.BLOCK: "abstract parbox resizebox scalebox",
}
WITH_PROSE = {name: role for role, names in _WITH_PROSE.items() for name in names.split()}
# How many arguments come before the prose.
LEADING_ARGUMENTS = dict.fromkeys(
    _names("captionof colorbox foreignlanguage href parbox scalebox textcolor"), 1
) | dict.fromkeys(_names("multicolumn multirow resizebox"), 2)

# These take no argument and print nothing, so a group after one is prose.
DECLARATIONS = _names(
    """bf bfseries centering em footnotesize Huge huge indent it itshape LARGE Large large noindent normalfont
    normalsize protect raggedright relax rm rmfamily sc scriptsize scshape sf sffamily sl small tiny xspace
    - / @ !"""
)
CODE_DECLARATIONS = _names("tt ttfamily")
# These print no words; the number is that of their arguments.
SILENT = dict.fromkeys(_names("color hspace index label nocite sout todo vspace"), 1) | {"footnotemark": 0}
LINE_BREAKS = _names("\\ newline")
BREAKS = LINE_BREAKS | _names("bottomrule hline item midrule par toprule")
SPACES = _names("quad qquad , ; :") | {" ", "\n", "\t"}
SYMBOLS = _names("& % $ # _ { } aa AA ae AE dots l L ldots o O oe OE ss textendash textemdash")
ACCENTS = _names("' ` \" ^ ~ = . c H k r u v")
CITATIONS = _names("autocite cite citealp citep footcite parencite supercite")
# "Lee and Kim (2020)": one author or several, so the verb after it could be either.
NAMING_CITATIONS = _names("Citet Textcite citealt citeauthor citet newcite textcite")
CONDITIONAL = re.compile(r"if(?!f$|thenelse$)\w*")

_ENVIRONMENTS = {
    Role.LIST: "compactenum compactitem description enumerate itemize",
    Role.FRAGMENT: "longtable tabular tabularx tabulary",
    Role.DISPLAY: """algorithm2e algorithmic asy axis circuitikz forest picture pspicture thebibliography
        tikzpicture CCSXML IEEEkeywords keywords""",
}
ENVIRONMENTS = {name: role for role, names in _ENVIRONMENTS.items() for name in names.split()}
# Environments in which a line break ends a row.
TABLE = re.compile(r"(?i)tab|tblr")
MATHS = _names(
    """align alignat array displaymath dmath eqnarray equation flalign gather IEEEeqnarray math multline split
    subequations tikzcd"""
)
# Environments in which "%" and braces mean nothing.
VERBATIM = re.compile(r"(?i)verbatim|listing$|minted|code|alltt|comment|filecontents|console|python")
