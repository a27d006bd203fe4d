import json

import pytest

FAULTY = "He have two dogs.\n"


@pytest.fixture
def check(cli, tmp_path):
    (tmp_path / "ann.md").write_text(f"# Pets\n\n{FAULTY}")
    (tmp_path / "bo.txt").write_text("The shop opens at nine.\n")
    return lambda *arguments, **options: cli("check", "--threads", 1, *arguments, cwd=tmp_path, **options)


def test_findings_exit_with_1(check):
    result = check()
    assert result.returncode == 1
    assert result.stdout.decode().splitlines() == [
        "ann.md:3:4: The verb should agree with its subject. [agreement]",
        "  3 | He have two dogs.",
        '    |    ^^^^ write "has"',
        "",
    ]
    assert result.stderr.strip() == b"Found 1 error in 1 of 2 files."


def test_bad_files_exit_with_2_and_the_rest_are_still_checked(check, tmp_path):
    (tmp_path / "a.docx").write_text("No zip.")
    result = check("--json", "a.docx", "missing.md", "-", stdin=FAULTY.encode())
    assert result.returncode == 2
    assert [line.split()[1] for line in result.stderr.splitlines()] == [b"a.docx", b"missing.md:"]
    assert json.loads(result.stdout)["edits"][0]["column"] == 4


def test_settings_hold_for_check_and_for_correct(check, cli, tmp_path):
    (tmp_path / "emendo.toml").write_text('ignore = ["agreement"]')
    result = check()
    assert (result.returncode, result.stdout) == (0, b"")
    assert b"He have" in cli("correct", tmp_path / "ann.md").stdout


def test_summary_has_a_row_for_each_essay(check, tmp_path):
    (tmp_path / "cy.pdf").touch()
    result = check("--summary", "--csv", "marks.csv")
    assert [line.split() for line in result.stdout.decode().splitlines()[1:]] == [
        ["ann.md", "5", "1", "20.0", "agreement", "1"],
        ["bo.txt", "5", "0", "0.0"],
        ["All", "10", "1", "10.0", "agreement", "1"],
    ]
    assert b"Skipped cy.pdf" in result.stderr
    assert b"ann.md,5,1,20.0,1," in (tmp_path / "marks.csv").read_bytes()
