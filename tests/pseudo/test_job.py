import gzip
import json
import lzma
import os
import subprocess
import sys
import time
import tracemalloc

import psutil
import pytest
from typer.testing import CliRunner

from emendo.cli import app
from emendo.corpus.parallel import read_tsv
from emendo.errors import EmendoError
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.job import backtranslate


@pytest.fixture
def run(clean, tmp_path):
    """Run a job into the file `out`, and return its pairs and its report."""

    def run(out, progress=lambda *_: None, **settings):
        config = PseudoConfig(**{"clean": [clean], "device": "cpu", "threads": 1} | settings)
        report = backtranslate(config, tmp_path / out, progress)
        return list(read_tsv(tmp_path / out)), report

    return run


def stop_after_a_chunk(done, _):
    if done:
        raise KeyboardInterrupt


@pytest.mark.parametrize("search", [{"beta": 6}, {"temperature": 0.7}])
def test_the_same_seed_gives_the_same_pairs(run, reverse_model, pairs, search):
    first, again, other = (
        run(out, models=[reverse_model], seed=seed, **search) for out, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    assert first == again
    assert first[0] != other[0]
    made, report = first
    assert report.pseudo.pairs == len(made) == len(pairs) - report.pseudo.dropped.total()
    assert any(pair in made for pair in pairs if pair.source != pair.target)


@pytest.mark.parametrize(("knob", "rate"), [("beta", 0.15), ("temperature", 0.07)])
def test_auto_reaches_the_edit_rate(run, reverse_model, clean, knob, rate):
    _, report = run("a", clean=[clean] * 4, models=[reverse_model], edit_rate=rate, **{knob: "auto"})
    assert getattr(report, knob) > 0
    assert report.pseudo.edit_rate == pytest.approx(rate, rel=0.2)


def test_auto_aims_at_the_learners(run, reverse_model, learner):
    _, report = run("a", models=[reverse_model], beta="auto", learner=[{"path": str(learner)}])
    assert report.pseudo.edit_rate == pytest.approx(report.real.edit_rate, rel=0.3)


def test_what_a_model_ruins_or_cannot_read_is_dropped_and_counted(run, reverse_model, pairs):
    made, report = run("a", models=[reverse_model], beta=100, max_tokens=7, precision="fp32")
    assert report.pseudo.dropped["too long"] == sum(len(pair.target.split()) > 5 for pair in pairs)
    assert report.pseudo.dropped.total() == len(pairs) - len(made) > 120


def test_cheap_noise_goes_on_top_of_a_model(run, reverse_model):
    plain, _ = run("a", models=[reverse_model], beta=0)
    noisy, report = run("b", models=[reverse_model], beta=0, spelling=0.3)
    assert [pair.target for pair in plain] == [pair.target for pair in noisy]
    assert report.pseudo.types.most_common(1)[0][0] == "spelling"


def test_a_sample_is_drawn_from_all_files_less_the_excluded(run, tmp_path):
    files = [tmp_path / "a.txt.gz", tmp_path / "b.txt.xz"]
    for path, compress in zip(files, [gzip.compress, lzma.compress], strict=True):
        path.write_bytes(compress("".join(f" “{path.name}”\t{n}\r\n\n" for n in range(50)).encode()))
    (tmp_path / "not").write_text("".join(f'"a.txt.gz" {n}\n' for n in range(25)))
    allowed = [f'"a.txt.gz" {n}' for n in range(25, 50)] + [f'"b.txt.xz" {n}' for n in range(50)]
    settings = {"clean": files, "exclude": tmp_path / "not", "spelling": 0.1, "chunk": 7}

    assert [pair.target for pair in run("all.tsv.gz", sample=999, **settings)[0]] == allowed
    sampled = [pair.target for pair in run("some.tsv", sample=30, **settings)[0]]
    assert len(set(sampled)) == len(sampled) == 30
    assert set(sampled) & set(allowed[:25])
    assert set(sampled) & set(allowed[-25:])
    assert set(sampled) < set(allowed)


def test_memory_does_not_grow_with_the_text(tmp_path):
    def peak(lines):
        (tmp_path / "text").write_text("".join(f"{number:09999}\n" for number in range(lines)))
        config = PseudoConfig(clean=[tmp_path / "text"], spelling=0.1, chunk=20, device="cpu")
        tracemalloc.start()
        backtranslate(config, tmp_path / f"{lines}.tsv")
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    assert peak(2000) < 1.2 * peak(500)


def test_other_work_is_never_replaced_or_mixed_in(run, tmp_path):
    (tmp_path / "mine").write_text("Precious.")
    with pytest.raises(EmendoError, match="mine exists"):
        run("mine", spelling=0.1)
    (tmp_path / "essays.json").write_text('{"text": "Precious too."}')
    with pytest.raises(EmendoError, match="not a job's"):
        run("essays", spelling=0.1)
    assert (tmp_path / "mine").read_text() == "Precious."

    with pytest.raises(KeyboardInterrupt):
        run("a", stop_after_a_chunk, spelling=0.1, chunk=10)
    with pytest.raises(EmendoError, match="other settings for clean, seed"):
        run("a", spelling=0.1, chunk=10, seed=2, clean=[tmp_path / "mine"])
    assert run("a", spelling=0.1, chunk=10) == run("a", stop_after_a_chunk, spelling=0.1, chunk=10)


def test_a_job_begun_before_there_was_grammar_noise_goes_on(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run("a", stop_after_a_chunk, spelling=0.1, chunk=10)
    report = json.loads((tmp_path / "a.json").read_bytes())
    del report["settings"]["grammar"]
    (tmp_path / "a.json").write_text(json.dumps(report))
    assert run("a", spelling=0.1, chunk=10)[0] == run("b", spelling=0.1, chunk=10)[0]


@pytest.mark.parametrize(("text", "cause"), [("{", "is damaged"), ('{"format_version": 3}', "newer Emendo")])
def test_an_unreadable_chunk_is_named(run, tmp_path, text, cause):
    with pytest.raises(KeyboardInterrupt):
        run("a", stop_after_a_chunk, spelling=0.1, chunk=10)
    (tmp_path / "a.parts/000000.json").write_text(text)
    with pytest.raises(EmendoError, match=f"000000.json .*{cause}"):
        run("a", spelling=0.1, chunk=10)


def test_a_killed_job_resumes_under_torchrun_and_writes_what_one_process_would(
    run, clean, reverse_model, tmp_path
):
    out, parts = tmp_path / "out.tsv", tmp_path / "out.tsv.parts"
    arguments = ["-m", "emendo", "backtranslate", clean, "--model", reverse_model, "--out", out]
    arguments += ["--beta=4", "--spelling=0.05", "--chunk=2", "--device=cpu", "--threads=1"]
    with subprocess.Popen([sys.executable, *arguments]) as job:
        while job.poll() is None and not (parts / "000002.json").exists():
            time.sleep(0.002)
        job.kill()
    assert not out.exists()
    (parts / "000001.json").unlink()  # As when one process of several lags.

    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    loopback = next(name for name in psutil.net_if_addrs() if name.startswith("lo"))
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    resumed = subprocess.run(
        [sys.executable, *torchrun, *arguments], env=environment, capture_output=True, timeout=300
    )
    assert resumed.returncode == 0, resumed.stderr.decode()
    assert resumed.stdout.count(b"edit rate") == 1
    assert not parts.exists()

    pairs, report = run("alone.tsv", models=[reverse_model], beta=4, spelling=0.05, chunk=2)
    assert out.read_bytes() == (tmp_path / "alone.tsv").read_bytes()
    assert len({pair.target for pair in pairs}) == len(pairs) == 125 - report.pseudo.dropped.total()


def test_a_resumed_job_makes_only_the_missing_chunks(run):
    with pytest.raises(KeyboardInterrupt):
        run("a", stop_after_a_chunk, spelling=0.1, chunk=50)
    seen = []
    assert run("a", lambda done, _: seen.append(done), spelling=0.1, chunk=50) == run(
        "b", spelling=0.1, chunk=50
    )
    assert seen == [50, 100]


def test_the_command_shows_pseudo_beside_real_data(clean, learner, tmp_path):
    options = ["--out", tmp_path / "new/a.tsv", "--learner", learner, "--patterns", 1]
    shown = CliRunner().invoke(app, ["backtranslate", *map(str, [clean, *options])], catch_exceptions=False)
    rows = [line.split() for line in shown.stdout.splitlines()]
    assert rows[:2] == [["pseudo", "real"], ["pairs", "125", "125"]]
    assert [len(row) for row in rows if row[0] == "agreement"] == [3]
    report = json.loads((tmp_path / "new/a.tsv.json").read_text())
    assert report["pseudo"]["edit_rate"] == pytest.approx(report["real"]["edit_rate"], rel=0.4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "nothing would make errors"),
        ("--grammar 0.1 --language uk", "knows only English"),
        ("--patterns 1", "needs a --learner"),
        ("--spelling 2", "--spelling: .* less than or equal to 1"),
        ("--spelling 0.1 --beta 3", "need a --model"),
        ("--spelling 0.1 absent.txt", "no clean text at absent.txt"),
        ("--spelling 0.1 --learner absent.tsv", "no corpus at absent.tsv"),
        ("--model m --beta auto", "give --learner or --edit-rate"),
        ("--model m --beta nan", "--beta: .* finite"),
        ("--model m --temperature 0", "--temperature: .* greater than 0"),
        ("--model m --temperature 1 --beam 3", "leave out --beam"),
        ("--model m --edit-rate 0.1", "needs --beta auto"),
        ("--model m", "m is not a model folder"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(clean, tmp_path, options, cause):
    arguments = ["backtranslate", str(clean), "--out", str(tmp_path / "a"), *options.split()]
    with pytest.raises(EmendoError, match=cause):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not list(tmp_path.iterdir())
