"""A run that is stopped, however rudely, goes on as if it had not been."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from emendo.errors import EmendoError
from emendo.models.folder import load
from emendo.training.loop import train

ADVERSARIAL = {"perturbation": {"method": "lpm"}, "gan": {"warmup": 2}}
DEV = [{"path": "dev.tsv"}]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def launch(config, out, processes=1):
    path = out.with_suffix(".toml")
    fields = config.model_dump(exclude_none=True)
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in fields.items()))
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    launcher = [*torchrun, f"--nproc-per-node={processes}"] if processes > 1 else []
    loopback = next(name for name in psutil.net_if_addrs() if name.startswith("lo"))
    return subprocess.Popen(
        [sys.executable, *launcher, "-m", "emendo", "train", path, "--out", out],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"},
    )


def finish(job):
    _, errors = job.communicate(timeout=300)
    assert job.returncode == 0, errors
    return errors


def kill(job, out, step):
    """kill -9 the job and its workers once its log has reached `step`."""
    log = out / "log.jsonl"
    while not (log.exists() and f'"step": {step},' in log.read_text()):
        assert job.poll() is None, job.stderr.read()
        time.sleep(0.002)
    for process in [*psutil.Process(job.pid).children(recursive=True), job]:
        process.kill()
    _, errors = job.communicate()
    assert job.returncode == -signal.SIGKILL
    assert (out / "checkpoint.safetensors").exists()
    assert not (out / "emendo.json").exists()
    return errors


@pytest.mark.parametrize("start", ["bart", "t5+lora"])
def test_kill_9_changes_nothing(start, configure, run, same_weights, logged, tmp_path):
    config = configure(start, steps=40, log_every=1, precision="auto", loss={"softmax_tokens": 60})
    unbroken, out = run(config), tmp_path / "killed"
    config = config.model_copy(update={"checkpoint_seconds": 0})
    errors = kill(launch(config, out), out, step=5)
    assert "Training  2%  step 1/40  loss " in errors  # though standard error is a pipe
    run(config.model_copy(update={"checkpoint_seconds": 300}), out)
    assert same_weights(out, unbroken)
    assert logged(out, "loss") == logged(unbroken, "loss")
    assert logged(out, "steps") == [40, 40]  # It went on; it did not start again.
    assert [path.name for path in out.glob("*safetensors*")] == ["model.safetensors"]


@pytest.mark.parametrize(
    ("start", "settings"),
    [
        ("t5", {"perturbation": {"method": "fgsm"}}),
        ("bart+lora", ADVERSARIAL),
        ("cnn-tiny", {"optimizer": {"name": "sgd"}, "accumulate": 2, **ADVERSARIAL}),
        ("lstm-tiny", {"optimizer": {"name": "adafactor"}, "average": 3, "dev_every": 1}),
        ("transformer-tiny", {"dev": DEV, "patience": 3, "average": 2, "dev_every": 2}),
    ],
)
def test_every_kind_of_state_is_resumed(start, settings, configure, run, same_weights, logged):
    config = configure(start, checkpoint_seconds=0, precision="auto", **settings)
    out = run(config, run(config, stop=7))
    assert logged(out, "step")[0] == 0
    assert len(logged(out, "steps")) == 2
    assert same_weights(out, run(config.model_copy(update={"log_every": 1, "checkpoint_seconds": 300})))


def test_two_processes_follow_one(configure, run, logged, weights, tmp_path):
    # Batches this small leave the second process nothing to do in some steps.
    settings = {"steps": None, "batch_tokens": 19, "log_every": 1, "dev": DEV, "average": 2, "dev_every": 20}
    config = configure(model={"dropout": 0}, perturbation={"method": "lpm"}, **settings)
    one, two = run(config), tmp_path / "two"
    assert finish(launch(config, two, processes=2)).count("The model is in") == 1
    assert logged(two, "processes") == [2]
    assert sum(logged(two, "pairs")) == 100
    assert {1, 2} <= set(logged(two, "pairs"))
    # A pair that was lost or doubled would move its step's loss by far more than this.
    for field in "loss", "dev_loss", "final_dev_loss":
        assert logged(two, field) == pytest.approx(logged(one, field), rel=1e-3)


def test_a_killed_job_of_two_processes_resumes(configure, same_weights, logged, tmp_path):
    settings = {"steps": 24, "log_every": 1, "checkpoint_seconds": 0, "gan": {"warmup": 2}}
    config = configure(perturbation={"method": "fgsm"}, **settings)
    unbroken, out = tmp_path / "unbroken", tmp_path / "killed"
    finish(launch(config, unbroken, processes=2))
    kill(launch(config, out, processes=2), out, step=6)
    finish(launch(config, out, processes=2))
    assert logged(out, "processes") == [2, 2]
    assert same_weights(out, unbroken)


@pytest.mark.parametrize("stop", [4, None])
def test_only_the_same_run_goes_on(stop, configure, run, corpus, tmp_path):
    data = shutil.copytree(corpus, tmp_path / "moved")
    out = run(configure(checkpoint_seconds=0), stop=stop)
    before = {path: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(EmendoError, match="other settings for seed"):
        run(configure(seed=2), out)
    original = (data / "train.tsv").read_text()
    (data / "train.tsv").write_text(original.replace("tea", "pea", 1))
    with pytest.raises(EmendoError, match=r"other contents in train.0 \(train.tsv\)"):
        run(configure(data=str(data)), out)
    assert before == {path: path.read_bytes() for path in out.iterdir()}
    (data / "train.tsv").write_text(original)
    assert load(run(configure(data=str(data)), out)).description.provenance[-1]["steps"] == 8


def test_a_changed_starting_model_does_not_resume(configure, run, learnt):
    start = run(configure())
    out = run(configure(start, checkpoint_seconds=0), stop=4)
    shutil.copy(learnt / "model.safetensors", start)
    with pytest.raises(EmendoError, match=r"other contents in model\.start"):
        run(configure(start), out)


def test_a_model_is_never_overwritten(configure, run, learnt, tmp_path):
    out = shutil.copytree(learnt, tmp_path / "model", ignore=shutil.ignore_patterns("run.json"))
    with pytest.raises(EmendoError, match="already holds a model"):
        run(configure(), out)


def test_whoever_may_read_a_runs_record_may_read_its_weights(configure, run):
    for folder in run(configure()), run(configure(checkpoint_seconds=0), stop=3):
        (weights,) = folder.glob("*.safetensors")
        assert weights.stat().st_mode == (folder / "run.json").stat().st_mode


def test_two_runs_cannot_share_a_folder(configure, tmp_path):
    with pytest.raises(EmendoError, match="another process is training"):
        train(configure(), tmp_path, lambda *_: train(configure(), tmp_path))


def test_a_damaged_checkpoint_is_named(configure, run):
    out = run(configure(checkpoint_seconds=0), stop=4)
    os.truncate(out / "checkpoint.safetensors", 1000)
    with pytest.raises(EmendoError, match=r"checkpoint\.safetensors is damaged"):
        run(configure(), out)


def test_a_run_that_diverges_keeps_its_last_good_weights(configure, run, logged):
    optimizer = {"name": "sgd", "rate": 1e4, "clip": 1e9, "warmup": 0.9}
    config = configure(steps=200, checkpoint_seconds=0, optimizer=optimizer)
    with pytest.raises(EmendoError, match=r"not finite at step \d+.* is in .*last-good") as caught:
        run(config)
    good = str(caught.value).rpartition(" is in ")[2]
    mended = run(configure(good, steps=1, optimizer={"rate": 1e-9}))
    assert len(logged(mended, "loss")) == 1
