import hashlib
import json
import warnings

import pytest

from emendo.scoring.m2 import M2

SOURCES = [
    "The train leave at noon .",
    "My fiancée keeps bees .",
    "Nobody knew why , or when .",
    "We painted a fence green .",
    "Snow fell all night .",
    "Could you pass that salt ?",
]
EDIT = "A 2 3|||R:VERB:SVA|||leaves|||REQUIRED|||-NONE-|||0\n"
GOLD = "".join(f"S {source}\n{EDIT * (line == 0)}\n" for line, source in enumerate(SOURCES))
LINES = ["The train leaves at noon .", "My fiancée keeps bees !", *SOURCES[2:]]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


HYPOTHESIS = text(LINES)


@pytest.fixture
def score(cli, write, tmp_path):
    def score(metric, hypothesis=HYPOTHESIS, gold=GOLD, *options):
        write("hyp", hypothesis)
        write("gold", gold)
        return cli("score", metric, "hyp", "--gold", "gold", *options, cwd=tmp_path)

    return score


def test_json_has_fractions_and_a_signature_that_python_shares(score):
    result = json.loads(score("m2", HYPOTHESIS, GOLD, "--json", "--beta", "1").stdout)
    signature = M2(GOLD.splitlines(), beta=1).signature
    assert result == {
        "tp": 1,
        "fp": 1,
        "fn": 0,
        "precision": 0.5,
        "recall": 1,
        "f": 2 / 3,
        "signature": signature,
    }
    assert f"ref:{hashlib.sha256(GOLD.rstrip().encode() + bytes([10])).hexdigest()[:12]}|beta:1|" in signature


def test_the_form_of_the_files_changes_nothing(score):
    plain = score("m2")
    assert b"50.00 100.00  55.56" in plain.stdout
    for resave in (
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        str.rstrip,
        lambda text: text + "\n\n",
        lambda text: text.replace("\n", "\r"),
    ):
        result = score("m2", resave(HYPOTHESIS), resave(GOLD))
        assert (result.stdout, result.stderr) == (plain.stdout, b"")


@pytest.mark.parametrize(
    ("hypothesis", "gold", "message"),
    [
        (text(LINES[:1] + LINES[2:]), GOLD, "hyp has 5 lines, but gold has 6 sentences; they part at line 2"),
        ("", GOLD, "hyp has 0 lines, but gold has 6 sentences"),
        (GOLD, GOLD, "hyp is an M2 file"),
        (GOLD, HYPOTHESIS, "the arguments look swapped"),
        (HYPOTHESIS, GOLD.replace("|||REQUIRED", ""), "gold:2: malformed M2 line"),
        (HYPOTHESIS, HYPOTHESIS, "gold:1: malformed M2 line"),
        (HYPOTHESIS, "", "gold holds no sentences"),
    ],
    ids=["a line lost", "empty", "m2 hypothesis", "swapped", "malformed", "plain gold", "empty gold"],
)
def test_a_mistake_gets_one_line_that_names_it(score, hypothesis, gold, message):
    result = score("m2", hypothesis, gold)
    assert (result.returncode, result.stdout) == (2, b"")
    (line,) = result.stderr.decode().splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        (HYPOTHESIS.replace(" .", "."), "hyp looks untokenised"),
        (text([*LINES[:2], *LINES[1:-1]]), "hyp looks shifted from line 3 on: that line corrects sentence 2"),
        (
            HYPOTHESIS.replace("é", "e\u0301").replace("all night", "at night"),
            "hyp and gold spell accents in different",
        ),
    ],
    ids=["untokenised", "shifted", "decomposed"],
)
def test_a_likely_mistake_is_scored_with_a_warning(score, hypothesis, message):
    result = score("m2", hypothesis, GOLD, "--json")
    assert json.loads(result.stdout)["fp"] > 1
    (line,) = result.stderr.decode().splitlines()
    assert line.startswith(f"emendo: warning: {message}")


def test_no_published_output_draws_a_warning(data):
    metric = M2(data / "conll14/official-2014.combined.m2")
    outputs = [*data.glob("system_outputs/*.conll14.txt"), *data.glob("conll14/official_submissions/*")]
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        for output in outputs:
            metric.score(output)
    assert outputs
    assert not raised


def test_gleu(cli, write):
    source, reference = write("source", text(SOURCES)), write("reference", HYPOTHESIS)
    result = json.loads(cli("score", "gleu", source, "--source", source, "--ref", reference, "--json").stdout)
    assert list(result) == ["gleu", "std", "signature"]
    assert 0.3 < result["gleu"] < 0.8


def test_typed_m2_is_written_and_then_scored(cli, score, write):
    written = cli(
        "score", "annotate", write("new", HYPOTHESIS), "--source", write("old", text(SOURCES)), "--no-cache"
    )
    assert written.stdout.decode().startswith(f"S {SOURCES[0]}\n{EDIT}\n")
    result = json.loads(score("errant", written.stdout.decode(), GOLD, "--json", "--no-cache").stdout)
    assert (result["tp"], result["fp"], result["by_type"]["PUNCT"]["fp"]) == (1, 1, 1)
    table = score("errant", written.stdout.decode(), GOLD, "--by", "both", "--no-cache").stdout.decode()
    assert [line.split()[:2] for line in table.splitlines()[1:4]] == [
        ["R:PUNCT", "0"],
        ["R:VERB:SVA", "1"],
        ["all", "1"],
    ]
