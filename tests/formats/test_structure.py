"""Whatever is proposed, a second parser finds the same structure before and after."""

import random
import re

import lxml.html
import pyromark
import pytest
from markdown_it import MarkdownIt
from pylatexenc.latexwalker import LatexWalker

from emendo.text.formats.markdown import OPTIONS

WORDS = [
    "the cat",
    "sat",
    "We go",
    "don't",
    "café 🎉",
    "so,",
    "it.",
    "12",
    "a - b",
    "(an aside)",
    "why?",
    "x 1. y",
]
INLINE = {
    "markdown": [
        "*{}*",
        "**{}**",
        "_{}_",
        "***{}***",
        '[{}](http://a.b/c "a title")',
        "[{}][ref]",
        "<b>{}</b>",
        "~~{}~~",
        "`he go`",
        "$a b$",
        "![an image](i.png)",
        "[ref]",
        "<http://a.b>",
        "&amp;",
        "\\*",
        "<!-- he go -->",
        "2 * 3",
        "snake_case",
        "a < b",
        "R & D",
        "$5",
        "#1",
        "[x] (y)",
        "wow! [{}](u)",
        "<kbd>he go</kbd>",
    ],
    "html": [
        "<em>{}</em>",
        '<a href="he go" title="a > b">{}</a>',
        "<span>{}</span>",
        "<code>he go</code>",
        "<br>",
        "&amp;",
        "&#8217;",
        "a < b",
        "R & D",
        "<!-- he go -->",
        '<img alt="he go">',
        "<sup>1</sup>",
    ],
    "latex": [
        r"\emph{{{}}}",
        r"{{\bf {}}}",
        r"\footnote{{{}}}",
        r"\textcolor{{red}}{{{}}}",
        "``{}''",
        r"\noindent {}",
        "$he go$",
        r"\(a b\)",
        r"~\cite{{he go}}",
        r"\ref{{he go}}",
        r"\LaTeX",
        r"\%",
        r"caf\'e",
        "% he go\n",
        r"\[ a b \]",
        r"\verb|he go|",
        "---",
        r"\unknown{{he go}}",
        r"\label{{a b}}",
        r"\\",
        "[1]",
    ],
}
BLOCKS = {
    "markdown": [
        "{}",
        "{}\n{}\n{}",
        "## {}",
        "{}\n===",
        "- {}\n  {}\n- {}",
        "1. {}\n   - {}",
        "> {}\n> {}",
        "{}  \n{}",
        "| {} | {} |\n|---|---|\n| {} | {} |",
        "```\nhe go\n```",
        "    he go",
        "<div>\n{}\n{}\n</div>",
    ],
    "html": [
        "<p>{}\n{}</p>",
        "<h1>{}</h1>",
        "<ul><li>{}<li>{}</ul>",
        "<table><tr><td>{}<td>{}</table>",
        "<pre>he go</pre>",
        "<script>he = '<p>go</p>'</script>",
        "<style>he go</style>",
    ],
    "latex": [
        "{}\n{}\n{}",
        r"\section{{{}}}",
        "\\begin{{itemize}}\n\\item {}\n\\item {}\n\\end{{itemize}}",
        r"\begin{{tabular}}{{ll}} {} & {} \end{{tabular}}",
        r"\begin{{verbatim}}he go\end{{verbatim}}",
    ],
}


def document(format, seed):
    rng = random.Random(seed)

    def phrase(depth=0):
        def part():
            marked = depth < 2 and rng.random() < 0.4
            return rng.choice(INLINE[format]).format(phrase(depth + 1)) if marked else rng.choice(WORDS)

        return " ".join(part() for _ in range(rng.randint(1, 3)))

    blocks = [rng.choice(BLOCKS[format]).format(*(phrase() for _ in range(4))) for _ in range(3)]
    text = "\n\n".join(blocks) + "\n\n[ref]: http://a.b\n" * (format == "markdown")
    return text.replace("\n", "\r\n") if seed % 3 == 0 else text


def markdown_structure(text):
    def shape(token):
        if token.type == "html_block":
            return re.findall(r"</?\w+|<!--.*?-->", token.content)
        inside = [shape(child) for child in token.children or [] if child.type != "text"]
        return (
            token.type,
            token.markup,
            token.attrs,
            token.map,
            inside or token.type == "inline" or token.content,
        )

    # The second parser knows no maths.
    maths = [event for event in pyromark.events(text, options=OPTIONS) if "InlineMath" in event]
    return [shape(token) for token in MarkdownIt().enable(["table", "strikethrough"]).parse(text)], maths


def html_structure(text):
    root = lxml.html.document_fromstring(f"<body>{text}</body>")
    prose = {"body", "p", "h1", "li", "td", "em", "a", "span"}
    elements = [(e.tag, dict(e.attrib), len(e), e.tag in prose or e.text) for e in root.iter()]
    return elements, re.findall(r"&#?\w+;", text)


def latex_structure(text):
    def shape(nodes):
        for node in filter(None, nodes):
            source = node.latex_verbatim()
            match type(node).__name__:
                case "LatexCharsNode":
                    yield from ["paragraph"] * len(re.findall(r"\n\s*\n", source))
                case "LatexGroupNode":
                    yield list(shape(node.nodelist))
                case "LatexEnvironmentNode":
                    yield node.environmentname, list(shape(node.nodelist))
                case "LatexMacroNode":
                    yield node.macroname, list(shape(node.nodeargd.argnlist if node.nodeargd else []))
                case "LatexSpecialsNode" if source[0] in "`'-":
                    pass
                case _:
                    yield source.strip()

    return list(shape(LatexWalker(text.replace("\r", "")).get_latex_nodes()[0]))


STRUCTURES = {"markdown": markdown_structure, "html": html_structure, "latex": latex_structure}


@pytest.mark.parametrize("format", STRUCTURES)
def test_no_edit_changes_the_structure(wildly, format):
    made = 0
    for seed in range(300):
        text = document(format, seed)
        correction = wildly(text, format, seed)
        assert STRUCTURES[format](correction.text) == STRUCTURES[format](text), (text, correction.text)
        made += len(correction.edits)
    assert made > 600


@pytest.mark.parametrize("format", STRUCTURES)
def test_scraps_of_markup_never_raise_or_move_a_line(wildly, format):
    source = (
        "".join(document(format, seed) for seed in range(30)) + "\0\ud800\ufeff\r<![x &#1234567890123; \\"
    )
    for seed in range(300):
        rng = random.Random(seed)
        starts = [rng.randrange(len(source)) for _ in range(10)] + [len(source) - rng.randrange(30)]
        text = "".join(source[start : start + rng.randint(1, 25)] for start in starts)
        assert wildly(text, format, seed).text.count("\n") == text.count("\n")
