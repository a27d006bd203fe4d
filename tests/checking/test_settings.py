from pathlib import Path

import pytest

from emendo import EmendoError
from emendo.checking.discovery import Discovery
from emendo.checking.settings import Settings, SettingsFinder


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")

    return make


def found(*paths):
    return [path.as_posix() for path in Discovery(SettingsFinder()).files(map(Path, paths))]


def test_the_nearest_settings_hold(project):
    project(
        {
            "pyproject.toml": '[tool.emendo]\nwords = ["outer"]\nmin-confidence = 0.7',
            "a/pyproject.toml": '[project]\ndependencies = ["emendo"]',
            "b/pyproject.toml": '[tool.emendo]\nwords = ["beside"]',
            "b/emendo.toml": '\ufeffwords = ["inner"]',
        }
    )
    finder = SettingsFinder()
    assert finder.for_file(Path("a/x.md")).words == ("outer",)
    assert finder.for_file(Path("b/c/x.md")).words == ("inner",)
    assert finder.for_file(Path("b/../x.md")).min_confidence == 0.7
    assert SettingsFinder(Path("pyproject.toml")).for_file(Path("b/x.md")).words == ("outer",)


def test_the_command_line_wins():
    settings = Settings(words=["a"], min_confidence=0.9)
    assert settings.overridden(words=["b"]) == Settings(("a", "b"), min_confidence=0.9)
    assert settings.overridden(level="thorough") == Settings(("a",), level="thorough")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('word = ["a"]', "unknown setting 'word'"),
        ('words = "a"', "words must be a list"),
        ('ignore = ["commas"]', "unknown category 'commas'"),
        ('level = "high"', "unknown level"),
        ('min-confidence = "0.5"', "must be a number"),
        ("words = [\n?", "line 2"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(project, text, cause):
    project({"emendo.toml": text})
    with pytest.raises(EmendoError, match=rf"emendo\.toml: .*{cause}"):
        SettingsFinder().for_file(Path("a.md"))


def test_a_folder_gives_its_writing_in_order(project):
    writing = ["essay 2.docx", "Essay 10.TXT", "docs/a.tex"]
    other = [
        "a.py",
        "~$essay 2.docx",
        ".cache/a.md",
        "node_modules/a.md",
        "requirements-dev.txt",
        "LICENSE.md",
    ]
    project(dict.fromkeys([*writing, *other, "env/pyvenv.cfg", "env/a.md", "scan.pdf"], ""))
    discovery = Discovery(SettingsFinder())
    assert [path.as_posix() for path in discovery.files([Path(), Path("docs")])] == writing
    assert discovery.unreadable == [Path("scan.pdf")]
    assert found("a.py") == ["a.py"]


def test_what_git_ignores_is_skipped_unless_it_is_named(project):
    project({".git/HEAD": "", ".gitignore": "site/\n*.html", "docs/.gitignore": "!kept.html"})
    project(dict.fromkeys(["site/a.html", "docs/built.html", "docs/kept.html"], ""))
    assert found(".") == found("docs") == ["docs/kept.html"]
    assert found("site", "docs/built.html") == ["site/a.html", "docs/built.html"]


def test_exclude_holds_for_named_files_too(project, monkeypatch):
    project({"emendo.toml": 'exclude = ["docs/old/", "CHANGES.md"]'})
    project(dict.fromkeys(["CHANGES.md", "docs/old/a.md", "docs/b.md"], ""))
    assert found(".", "CHANGES.md", "docs/old/a.md") == ["docs/b.md"]
    monkeypatch.chdir("docs")
    assert found(".") == ["b.md"]
