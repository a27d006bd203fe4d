import csv
import io
import json
from collections import Counter
from pathlib import Path

from emendo import Edit
from emendo.checking import display
from emendo.checking.reports import Report, Tally
from emendo.files import TextFile
from emendo.text.formats.source import Source


def report(text, old, new, path="a.md"):
    start = text.index(old)
    edit = Edit(start, start + len(old), old, new, "agreement", "Check it.", 0.9)
    return Report(Source(Path(path), TextFile(text), "markdown"), [edit])


def shown(*arguments):
    (finding,) = display.findings(report(*arguments))
    return finding.plain.splitlines()


def test_the_mark_lies_under_the_span_after_wide_characters_and_tabs():
    assert shown("One.\r\n\r\n日本\t🎉 he go home.\r\n", "go", "goes") == [
        "a.md:3:9: Check it. [agreement]",
        "  3 | 日本 🎉 he go home.",
        '    |            ^^ write "goes"',
    ]


def test_a_long_line_is_cut_down_to_the_finding():
    _, line, mark = shown("word " * 500 + "to " + "more " * 500, "to ", "")
    assert len(line) < 110
    assert line[mark.index("^") :].startswith("to more")
    assert mark.endswith('^^^ remove "to"')


def test_text_and_names_cannot_drive_the_terminal():
    lines = shown("\x1b[2J [red] \u202e he go", "go", "goes", "a\x1b]0;\n.md")
    assert len(lines) == 3
    assert "[red]" in lines[1]
    assert all(line.isprintable() for line in lines)


def test_json_has_both_offsets_and_lines():
    (edit,) = json.loads(display.findings_as_json(report("🎉\nhe is\r\ngo", "is\r\ngo", "x")))["edits"]
    assert [edit[key] for key in ("start", "line", "column", "end_line", "end_column")] == [5, 2, 4, 3, 3]


def test_only_prose_counts_as_words():
    tally = report("# One\n\n```\nnot these\n```\n\nSo - he go.", "go", "goes").tally()
    assert (tally.words, tally.errors, tally.per_100_words) == (4, 1, 25)


def test_a_file_name_is_no_formula_in_a_spreadsheet():
    sheet = display.spreadsheet([Tally("=1+1, é.txt", 50, Counter(spelling=2))])
    (row,) = csv.DictReader(io.StringIO(sheet.decode("utf_8_sig")))
    assert (row["file"], row["per 100 words"], row["spelling"]) == ("./=1+1, é.txt", "4.0", "2")
