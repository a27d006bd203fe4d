"""Both clients default to a public server, so each is given the address of the test's own."""

import subprocess
import sys

import language_tool_python
import pytest

TEXT = "🎉 🎉\n\nShe go to school every day. I stayed at home becuase it was cold."


@pytest.fixture
def tool(server):
    with language_tool_python.LanguageTool("en-US", remote_server=server.url) as client:
        yield client


def test_language_tool_python_corrects_a_text(tool):
    assert tool.correct(TEXT) == TEXT.replace("go", "goes").replace("becuase", "because")
    tool.disable_spellchecking()
    assert [match.matched_text for match in tool.check(TEXT.lstrip("🎉 "))] == ["go"]


def test_language_tool_python_shows_a_refusal(tool):
    with pytest.raises(language_tool_python.exceptions.LanguageToolError, match="The limit is 250,000"):
        tool.check("a" * 250_001)


def test_pylanguagetool_prints_the_matches(server):
    program = "from pylanguagetool.cli import main; main()"
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        program,
        "--api-url",
        f"{server.url}/v2/",
        "--no-color",
        "-r",
    ]
    run = subprocess.run(command, input=TEXT.lstrip("🎉 "), capture_output=True, encoding="utf-8")
    assert run.returncode == 1
    assert "at home because it was" in run.stdout, run.stderr
    assert "EMENDO_SPELLER_RULE: Spelling" in run.stdout
