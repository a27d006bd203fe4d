"""What interfaces.py times, and its inputs. Nothing was trained or tuned on the essays: W&I+LOCNESS test."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from emendo.corpus.m2 import apply_edits, format_m2, read_m2
from emendo.files import read_lines
from emendo.text.tokenized import detokenize

WORDS, SENTENCES = 1000, 1000
WRAPPERS = {
    "markdown": ("essay.md", "{} *Yes.*\n\n"),
    "latex": ("essay.tex", "{} \\emph{{Yes.}}\n\n"),
    "html": ("essay.html", "<p>{}</p>\n"),
}
CONFIG = """
model.start = "transformer-tiny"
vocabulary.size = 1000
train = [{ path = "source.txt", target = "reference.txt", tokenized = true }]
"""


class Call(NamedTuple):
    setup: str
    timed: str


class Feature(NamedTuple):
    command: str
    python: Call | None = None
    http: str | None = None
    """A file that holds a request's form."""


def correcting(file: str, format: str = "text", level: str = "default", http: str | None = None) -> Feature:
    setup = f"from emendo import *; c = Corrector(level='{level}'); t = open('{file}', 'rb').read().decode()"
    return Feature(f"correct {file} --level {level}", Call(setup, f"c.correct(t, '{format}')"), http)


def scoring(metric: str, options: str, arguments: str) -> Feature:
    call = f"{metric}({arguments}).score('output.txt')"
    setup = f"from emendo.scoring.{metric.lower()} import {metric}"
    return Feature(f"score {metric.lower()} output.txt {options}", Call(setup, call))


FEATURES = {
    "correct, a sentence": correcting("sentence.txt", http="sentence.form"),
    "correct, text": correcting("essay.txt", http="essay.form"),
    "correct, thorough": correcting("essay.txt", level="thorough", http="picky.form"),
    "correct, one unpunctuated line": correcting("line.txt", http="line.form"),
    "correct, 1 MB that repeats a page": correcting("book.txt"),
    "correct, Markdown": correcting("essay.md", "markdown"),
    "correct, LaTeX": correcting("essay.tex", "latex"),
    "correct, HTML": correcting("essay.html", "html", http="markup.form"),
    "correct, Word": Feature(
        "correct essay.docx --out marked.docx",
        Call(
            "import emendo, emendo.checking; c = emendo.Corrector()",
            "emendo.checking.correct_docx('essay.docx', 'marked.docx', c)",
        ),
    ),
    "check, a file a paragraph": Feature("check class"),
    "score, M²": scoring("M2", "--gold gold.m2", "'gold.m2'"),
    "score, GLEU": scoring(
        "Gleu", "--source source.txt --ref reference.txt", "'source.txt', ['reference.txt']"
    ),
    "score, ERRANT": scoring("Errant", "--gold gold.m2", "'gold.m2'"),
    "compare, M²": Feature(
        "compare source.txt output.txt --gold gold.m2 --metric m2 --no-types --html report.html",
        Call(
            "from emendo.scoring.m2 import M2; from emendo.studies.comparison import compare",
            "compare(M2('gold.m2'), {'a': {0: 'source.txt'}, 'b': {0: 'output.txt'}})",
        ),
    ),
    "train, an epoch of a tiny model": Feature(
        "train config.toml --out by-command",
        Call(
            "from pathlib import Path; from emendo.training import config, loop",
            "loop.train(config.load_config(Path('config.toml')), Path('by-python'))",
        ),
    ),
    "backtranslate, by that model": Feature(
        "backtranslate clean.txt --model ../1/model --temperature 1 --out by-command.tsv",
        Call(
            "from pathlib import Path; from emendo.pseudo import config, job",
            "settings = config.PseudoConfig(clean=['clean.txt'], models=['../1/model'], temperature=1)\n"
            "job.backtranslate(settings, Path('by-python.tsv'))",
        ),
    ),
}


def essay_sentences(data: Path) -> list[str]:
    lines = read_lines(data / "wi_locness/test/ABCN.test.bea19.orig")
    return [detokenize(line) for line in lines if not re.search(r"[\\%$&#_{}<>]", line)]


def essay(data: Path, words: int) -> str:
    sentences, paragraphs = essay_sentences(data), []
    while words > 0:
        paragraphs.append(" ".join(sentences[5 * len(paragraphs) :][:5]))
        words -= len(paragraphs[-1].split())
    return "\n\n".join(paragraphs) + "\n\n"


def write_inputs(data: Path, root: Path, scale: int) -> Path:
    folder = root / str(scale)
    (folder / "class").mkdir(parents=True)
    files = _documents(data, scale, folder) | _corpora(data, scale) | {"config.toml": CONFIG}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    if scale == 1:
        command = [sys.executable, "-m", "emendo", "train", "config.toml", "--out", "model"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def _documents(data: Path, scale: int, folder: Path) -> dict[str, str]:
    import docx

    text, page, word = essay(data, WORDS * scale), essay(data, WORDS), docx.Document()
    paragraphs = text.strip().split("\n\n")
    for paragraph in paragraphs:
        word.add_paragraph(paragraph)
    word.save(folder / "essay.docx")
    files = {
        "sentence.txt": " ".join(essay_sentences(data)[:scale]),
        "essay.txt": text,
        "line.txt": " ".join(re.findall(r"\w+", text.lower())),
        "book.txt": page * (scale * 10**6 // len(page)),
        **{name: "".join(map(wrapper.format, paragraphs)) for name, wrapper in WRAPPERS.values()},
        **{f"class/{number}.txt": paragraph for number, paragraph in enumerate(paragraphs)},
    }
    items = [
        item for each in paragraphs for item in ({"markup": "<p>", "interpretAs": "\n\n"}, {"text": each})
    ]
    forms = {name: {"text": files[f"{name}.txt"]} for name in ("sentence", "essay", "line")}
    forms |= {
        "picky": {"text": text, "level": "picky"},
        "markup": {"data": json.dumps({"annotation": items})},
    }
    return files | {f"{name}.form": urlencode(form | {"language": "en"}) for name, form in forms.items()}


def _corpora(data: Path, scale: int) -> dict[str, str]:
    """The system to be scored makes every second edit of the reference."""
    gold = read_m2(data / "wi_locness/m2/B.train.gold.bea19.m2")[: SENTENCES * scale]
    columns = {
        "source.txt": [sentence.source for sentence in gold],
        "reference.txt": [" ".join(apply_edits(sentence.tokens, sentence.edits)) for sentence in gold],
        "output.txt": [" ".join(apply_edits(sentence.tokens, sentence.edits[::2])) for sentence in gold],
    }
    columns["clean.txt"] = list(map(detokenize, columns["reference.txt"]))
    return {name: "\n".join(lines) + "\n" for name, lines in columns.items()} | {"gold.m2": format_m2(gold)}
