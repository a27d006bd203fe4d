"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page):
    program = "".join(blocks(page, "python"))
    assert "assert" in program
    exec(program, {})


def test_the_readmes_before_and_after(corrector):
    (example,) = blocks("README.md", "diff")
    before, after = (re.findall(rf"^\{sign} (.*)", example, re.M) for sign in "-+")
    assert corrector.correct("\n".join(before)).text.split("\n") == after


def test_the_example_essay_is_corrected(cli):
    corrected = " ".join(cli("correct", ROOT / "examples/essay.txt").stdout.decode().split())
    for phrase in [
        "Mrs Okafor, taught me",
        "at 4:30 every morning.",
        "There were many things",
        "good advice,",
    ]:
        assert phrase in corrected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
