"""What is read as prose in each format, and how an edit goes back."""

import json
import subprocess
import sys

import pytest

import emendo
from emendo.text import formats

READINGS = [
    ("markdown", "These **two [books](u)** is `so` $x$ good.", ["These two books is X X good."]),
    ("markdown", "---\ntitle: a b\n---\n# Café 🎉 {#id}\n\n    code\n\nText", ["Café 🎉", "Text"]),
    ("markdown", "\ufeff+++\r\na = 1\r\n+++\r\nOne\r\ntwo.\r\n", ["One two."]),
    ("markdown", "---\ra: b\r---\rOne\r\rTwo", ["One", "Two"]),
    ("markdown", "> One\n> two[^1].\n\n[^1]: A note.", ["One two.", "A note."]),
    ("markdown", "See [label], [text][ref], <http://a.b> and ![alt](i).", ["See X, text, X and X."]),
    ("markdown", r"Tom &amp; Ann \*ran\* {{ user_name }} \(a + b\).", ["Tom & Ann *ran* X X."]),
    ("markdown", "Press <kbd>the key</kbd> ~~soon~~ now.<br>Go", ["Press X now.", "Go"]),
    ("markdown", '<p align="center">A <b>fast</b>\ntool</p>', ["A fast tool"]),
    ("markdown", '!!! note "A title"\n    The body.', ["The body."]),
    ("markdown", "It works [see @li, p. 3], as in [2, 5] and [@wu].", ["It works, as in X and X."]),
    ("markdown", "Term\n:   Its *sense*.\n: Another.", ["Term", "Its sense.", "Another."]),
    ("markdown", "It runs as fast  \nas it can.\\\nand so on", ["It runs as fast as it can.", "and so on"]),
    (
        "html",
        "<p>We went to the<br> <b>old</b> town<br>It was late<br><br>so",
        ["We went to the old town", "It was late", "so"],
    ),
    ("html", "<p>eggs<br>milk and some tea<br></p><p>flour", ["eggs", "milk and some tea", "flour"]),
    ("markdown", "| a b | c |\n|--|--|\n| d | `e` |", ["a b", "c", "d"]),
    (
        "html",
        "<title>A page</title><p>One <em>two</em> <code>x</code><sup>1</sup>.<p>Next",
        ["A page", "One two X.", "Next"],
    ),
    ("html", "<pre>a <b>b</b></pre><style>p {}</style><svg><text>c</text></svg><!-- d -->", []),
    ("html", '<p translate="no">One<p>Two <span class="math inline">y</span>', ["Two X"]),
    ("html", "<p>AT&T &lt; caf&eacute; and 1 < 2", ["AT&T < café and 1 < 2"]),
    ("html", '<p>Fine.</p><a title="never closed', ["Fine."]),
    ("latex", r"Tests~\cite{a} show $x$, as in \cite[p.~3]{b} \citep{c}.", ["Tests show X, as in X."]),
    ("latex", r"One\footnote{A \emph{note}.} two % three" + "\nfour.", ["One two four.", "A note."]),
    ("latex", r"Caf\'e ``na\"{\i}ve''---50\% {\tt code} \verb|%{| \url{a%b}.", ['Café "naïve"—50% X X X.']),
    ("latex", r"See \href{http://a%b}{this page} and \own[a]{b c} {d}.", ["See this page and X."]),
    (
        "latex",
        "We have\r\n\\begin{align*} a, \\end{align*}\r\nwhere it ends.\r\n\r\nNext.",
        ["We have X, where it ends.", "Next."],
    ),
    (
        "latex",
        "\\def\\be{\\begin{equation}}\n\\def\\ee{\\end{equation}}\nSo \\be a b \\ee holds.",
        ["So X holds."],
    ),
    (
        "latex",
        "\\documentclass{a}\\x=b\\title{A title}\\begin{document}Text.\\end{document}More",
        ["A title", "Text."],
    ),
    ("latex", "\\begin{minted}{c}\na % {\n\\end{minted}\n\\iffalse a \\ifx b\\fi c\\fi Text.", ["Text."]),
    (
        "latex",
        r"\section*[a]{Title}\begin{tabular}{ll} b & c \\[2pt] d\end{tabular}",
        ["Title", "b", "c", "d"],
    ),
    (
        "latex",
        r"We went to\\[2pt] the town.\begin{tblr}{l} a b c\\ d\end{tblr}",
        ["We went to the town.", "a b c", "d"],
    ),
    ("latex", "It costs $5 and \\own{more\n\nNext $a$$b$ one.", ["It costs X", "Next X one."]),
]


@pytest.mark.parametrize(("format", "text", "expected"), READINGS)
def test_only_prose_is_read(reading, format, text, expected):
    assert reading(text, format) == expected


@pytest.mark.parametrize(
    ("format", "comment"), [("markdown", "<!-- {} -->"), ("html", "<!--{}-->"), ("latex", "% {}")]
)
def test_comments_turn_checking_off_and_on(reading, format, comment):
    off, on, other = map(comment.format, ["emendo: off", "emendo: on", "emendo offers more"])
    assert reading(f"{other}\n\nOne.\n\n{off}\nTwo.\n\n{on}\n\nThree.\n{off}\n\nFour.", format) == [
        "One.",
        "Three.",
    ]


def test_a_comment_shown_as_code_turns_nothing_off(reading):
    assert reading("```\n<!-- emendo: off -->\n```\nWrite `<!-- emendo: off -->` there.", "markdown") == [
        "Write X there."
    ]


EDITS = [
    ("markdown", "Yes **indeed** we go.", "(?<=indeed)", ",", "Yes **indeed**, we go."),
    ("markdown", "Read [manual](u) now.", "(?=manual)", "the ", "Read the [manual](u) now."),
    ("markdown", "We **should to** go.", "to ", "", "We **should** go."),
    ("markdown", "- We should to\r\n  go now.", "to ", "", "- We should\r\n  go now."),
    ("markdown", "The builtin `f` works.", "builtin", "built-in", "The built-in `f` works."),
    ("markdown", "Two **b**ook here.", "book", "books", "Two **b**ooks here."),
    ("html", "<p>He don&rsquo;t go.</p>", "don't", "doesn't", "<p>He doesn&rsquo;t go.</p>"),
    ("latex", "He said no to us.", "no", '"no"', "He said ``no'' to us."),
    ("latex", "He said “yes” and no.", "no", '"no"', "He said “yes” and “no”."),
    ("latex", "Yes% why\n~we go.", "(?<=Yes)", ",", "Yes,% why\n~we go."),
    (
        "latex",
        r"He go\footnote{They go.} and we go.",
        "go",
        "went",
        r"He went\footnote{They went.} and we went.",
    ),
]


@pytest.mark.parametrize(("format", "text", "pattern", "new", "expected"), EDITS)
def test_an_edit_finds_its_place_beside_markup(replacing, format, text, pattern, new, expected):
    assert replacing(text, format, pattern, new).text == expected


REFUSED = [
    ("markdown", "He is **go** home.", "is go", "went"),
    ("markdown", "It is *very* good.", "very ", ""),
    ("markdown", "Call `f` first.", r"example\.com", "it"),
    ("markdown", "`f` returns a list.", "returns", "Returns"),
    ("markdown", "Some text\nso - it goes on.", "so ", ""),
    ("latex", r"So \citet{a} show it.", "show", "shows"),
    ("latex", r"We have \[ a \] where it ends.", "(?= where)", ","),
    ("latex", "Tom and Ann went.", "and", "&"),
]


@pytest.mark.parametrize(("format", "text", "pattern", "new"), REFUSED)
def test_an_edit_that_would_harm_markup_or_misread_code_is_dropped(replacing, format, text, pattern, new):
    assert replacing(text, format, pattern, new).edits == []


@pytest.mark.parametrize(
    ("format", "code"), [("markdown", "`{}`"), ("html", "<code>{}</code>"), ("latex", r"\verb|{}|")]
)
def test_a_rare_word_that_is_also_code_is_jargon(replacing, format, code):
    text = f"A semver range has a recieved date.\n\nRun {code.format('semver range')} first."
    result = replacing(text, format, "semver|range|recieved", "other")
    assert [edit.original for edit in result.edits] == ["range", "recieved"]


LONG = "Some words that go on for long enough to be a sentence"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", f"# {LONG}\n\n- {LONG}\n\n- {LONG}\n\n|{LONG}|\n|-|\n\n{LONG}\n```\nls\n```\n\nA label"),
        ("html", f"<h2>{LONG}</h2><ul><li><p>{LONG}</p></ul><table><tr><td>{LONG}</table>"),
        ("latex", rf"\section{{{LONG}}}\begin{{itemize}}\item {LONG}\end{{itemize}}\caption{{{LONG}}}"),
    ],
)
def test_only_a_paragraph_gains_a_full_stop(replacing, format, text):
    assert replacing(text, format, "$", ".").text == text
    assert replacing(LONG, format, "$", ".").text == LONG + "."


@pytest.mark.parametrize(
    ("before", "is_fragment"),
    [("```\nls\n```", True), ("`ls`", True), ("We list them:", True), ("Done.", False)],
)
def test_a_sentence_may_go_on_in_the_next_paragraph(before, is_fragment):
    *_, last = formats.passages(f"{before}\n\nand then it ends.", "markdown")
    assert last.fragment == is_fragment


def test_the_model_corrects_across_markup(corrector):
    text = "He **have** two [dogs](http://a.b/he-have).\r\n\r\n```\r\nhe have\r\n```\r\n"
    assert corrector.correct(text, format="markdown").text == text.replace("**have**", "**has**")


def test_reported_cases(corrector, data):
    cases = map(json.loads, (data.parent / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    cases = [case for case in cases if case["kind"] == "markup"]
    assert cases
    assert [
        case for case in cases if corrector.correct(case["input"], case["format"]).text != case["expected"]
    ] == []


def test_text_is_not_a_word_file(corrector):
    with pytest.raises(emendo.EmendoError, match="correct_docx"):
        corrector.correct("Some text.", format="docx")


def test_plain_text_loads_no_parser():
    command = [sys.executable, "-X", "importtime", "-m", "emendo", "correct"]
    imports = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    assert "emendo.corrector" in imports
    assert not [
        name for name in ("pyromark", "pylatexenc", "lxml", "html.parser", "pathspec") if name in imports
    ]
