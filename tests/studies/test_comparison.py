import csv
import io
import shutil
import statistics

import pytest
from playwright.sync_api import expect, sync_playwright

from emendo.errors import EmendoError
from emendo.scoring.errant import Errant
from emendo.scoring.extraction import Extractor
from emendo.scoring.gleu import Gleu
from emendo.scoring.m2 import M2
from emendo.studies.comparison import compare
from emendo.studies.differences import disagreements
from emendo.studies.report import render_report
from emendo.studies.tables import to_csv, to_latex

ODD_NAME = "=<b>50%_&</b>"
MARKUP = "</script><img/src=x/onerror=alert(1)>"
# Each error: the source, its edit, the corrected sentence.
AGREEMENT = "She go home at night .", "1 2|||R:VERB:SVA|||goes", "She goes home at night ."
ARTICLE = "He has dog in the garden .", "2 2|||M:DET|||a", "He has a dog in the garden ."
NUMBER = f"I saw two cat near {MARKUP} .", "3 4|||R:NOUN:NUM|||cats", f"I saw two cats near {MARKUP} ."
ERRORS = [AGREEMENT] * 15 + [ARTICLE] * 10 + [NUMBER]
GOLD = [
    line for source, edit, _ in ERRORS for line in (f"S {source}", f"A {edit}|||REQUIRED|||-NONE-|||0", "")
]


def output(mended):
    """A system that mends the first so many sentences."""
    return [error[2 if line < mended else 0] for line, error in enumerate(ERRORS)]


def f_half(mended):
    return 1.25 * mended / (0.25 * len(ERRORS) + mended)


SYSTEMS = {
    "base": {0: output(2)},
    "same": {0: output(2)},
    ODD_NAME: {1: output(20), 2: output(22), 3: output(26), "ensemble": output(25)},
}


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.fixture(scope="module")
def comparison(extractor):
    return compare(Errant(GOLD, extractor=extractor), SYSTEMS, dataset="toy", min_count=10)


def test_seeds_are_averaged_and_the_ensemble_is_kept_apart(comparison):
    seeds = [f_half(mended) for mended in (20, 22, 26)]
    assert comparison.systems[2].spread("f") == pytest.approx(
        (statistics.mean(seeds), statistics.stdev(seeds))
    )
    assert comparison.systems[0].spread("f") == (f_half(2), None)
    assert comparison.systems[2].runs["ensemble"].scores["f"] == f_half(25)


def test_only_a_real_difference_is_significant(comparison):
    base, same, better = comparison.systems
    assert base.difference is None
    assert same.difference == (0, (0, 0), 1)
    assert better.difference.p < 0.01
    assert 0 < better.difference.interval.low < better.difference.value < better.difference.interval.high
    assert base.interval.low < f_half(2) < base.interval.high


def test_only_frequent_types_are_reported(comparison):
    assert comparison.types == {"DET": 10, "VERB:SVA": 15}
    assert [system.spread("f:VERB:SVA").mean for system in comparison.systems] == [2.5 / 5.75, 2.5 / 5.75, 1]


def test_every_metric_gets_errants_types(comparison, extractor):
    other_scheme = [line.replace("R:VERB:SVA", "SVA").replace("M:DET", "ArtOrDet") for line in GOLD]
    systems = {"base": SYSTEMS["base"], "better": {0: output(20)}}
    for metric in (M2(other_scheme), Gleu(output(0), [output(26)])):
        result = compare(metric, systems, extractor=extractor, min_count=10, resamples=200)
        assert result.types == comparison.types
        assert result.systems[1].spread("f:DET").mean == 6.25 / 7.5
        assert result.systems[1].spread(result.headline).mean == getattr(
            metric.score(output(20)), result.headline
        )
        assert result.systems[1].difference.p < 0.05
        assert "Difference from base" in render_report([result])


def test_the_baseline_can_be_any_system():
    result = compare(M2(GOLD), SYSTEMS, baseline=ODD_NAME, resamples=10)
    assert [system.name for system in result.systems] == [ODD_NAME, "base", "same"]
    assert result.systems[1].difference.value < 0
    with pytest.raises(EmendoError, match="the baseline best is not one of the systems: base, same"):
        compare(M2(GOLD), SYSTEMS, baseline="best")


def test_disputed_sentences_group_the_runs_that_agree(comparison):
    disputed = {each.line: each for each in disagreements(comparison)}
    assert list(disputed) == list(range(3, 27))
    assert disputed[21].types == ["DET"]
    assert [(version.authors, version.marks) for version in disputed[21].versions] == [
        (["base", "same", f"{ODD_NAME} (1)"], ()),
        ([f"{ODD_NAME} (2, 3, ensemble)"], ((2, 2, "a", "DET", "correct"),)),
    ]


def test_names_stay_text_in_csv_and_latex(comparison):
    rows = {(row["system"], row["metric"]): row for row in csv.DictReader(io.StringIO(to_csv(comparison)))}
    assert float(rows[f"'{ODD_NAME}", "f"]["p"]) == comparison.systems[2].difference.p
    assert float(rows["base", "f:DET"]["mean"]) == 0
    assert r"{=$<$b$>$50\%\_\&$<$/b$>$} & 3 &" in to_latex(comparison)


def test_a_report_can_quote_nothing(comparison):
    assert "garden" in render_report([comparison])
    assert "garden" not in render_report([comparison], sentences=False)


def test_a_lone_system_that_changes_nothing_has_a_report():
    assert "Precision and recall" in render_report(
        [compare(M2(GOLD), {"copy": {0: output(0)}}, resamples=10)]
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_report_in_a_browser(comparison, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(render_report([comparison]), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        cards = page.locator(".sentences li")

        expect(page.locator(".precision-recall .system")).to_have_count(3)
        expect(page.locator(".heat thead th").last).to_have_text(ODD_NAME)
        expect(cards).to_have_count(20)
        page.get_by_role("button", name="Show more").click()
        expect(cards).to_have_count(24)
        page.get_by_role("button", name="DET").click()
        expect(cards).to_have_count(10)
        expect(cards.first.locator(".correct ins")).to_have_text("a")
        page.get_by_role("combobox").select_option("")
        page.get_by_role("searchbox").fill("cats")
        expect(cards).to_have_count(1)
        expect(cards).to_contain_text(MARKUP)
        assert (requests, errors) == ([path.as_uri()], [])


@pytest.fixture
def command(cli, tmp_path):
    files = {"gold.m2": GOLD, "base.txt": output(2), "seed1.txt": output(20), "seed2.txt": output(22)}
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    return lambda line: cli("compare", *line.split(), "--no-types", "--metric", "m2", cwd=tmp_path)


def test_the_command_writes_every_form(command, tmp_path):
    result = command("base.txt big=seed*.txt --gold gold.m2 --csv out.csv --latex out.tex --html out.html")
    mean = f"{50 * (f_half(20) + f_half(22)):.2f}"
    assert result.stderr == b""
    assert f"{mean} ±" in result.stdout.decode()
    assert rf"{mean} $\pm$" in (tmp_path / "out.tex").read_text("utf-8")
    assert f"{mean} ±" in (tmp_path / "out.html").read_text("utf-8")
    assert "big,gold.m2,f,2," in (tmp_path / "out.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("base.txt", "give either --gold"),
        ("big=lost*.txt --gold gold.m2", "no file matches lost*.txt"),
        ("gold.m2 --gold base.txt", "the arguments look swapped"),
        ("base.txt --gold gold.m2 --html lost/out.html", "there is no folder lost"),
    ],
)
def test_the_command_names_a_mistake(command, line, message):
    result = command(line)
    assert result.returncode == 2
    assert message in result.stderr.decode()
