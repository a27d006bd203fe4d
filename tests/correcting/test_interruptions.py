"""A closed pipe, a full disk and Ctrl-C: no traceback, and nothing lost."""

import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
resource = pytest.importorskip("resource")

LONG = "".join(f"She have {number} dogs, and they is very old.\n\n" for number in range(20_000))


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "my essay.txt"
    path.write_text(LONG)
    return path


def started(*args):
    command = [sys.executable, "-m", "emendo", *args]
    # Tests that run in the background ignore Ctrl-C, and so would their children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed)


def test_a_closed_pipe_ends_the_job_quietly(essay):
    with started("correct", essay) as job:
        assert job.stdout.read(7) == b"She has"
        job.stdout.close()
        assert job.stderr.read() == b""


def test_ctrl_c_leaves_the_file_alone(essay):
    first = essay.with_name("first.txt")
    first.write_text("They is here.")
    with started("correct", "--in-place", first, essay) as job:
        while first.read_text() != "They are here.":
            with pytest.raises(subprocess.TimeoutExpired):
                job.wait(0.2)
        job.send_signal(signal.SIGINT)
        assert job.stderr.read() == b""
        # Python ends by the signal itself if that came during an `exec`. To a shell, both are 130.
        assert job.wait() in (130, -signal.SIGINT)
    assert essay.read_text() == LONG
    assert sorted(essay.parent.iterdir()) == [first, essay]


def test_ctrl_c_in_a_destructor_is_not_lost(essay):
    program = """
import signal, emendo.cli, emendo.cli.inputs as inputs

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.

class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

edits = inputs.edits
inputs.edits = lambda *args, **options: bool(Unlucky()) and edits(*args, **options)
emendo.cli.main()
"""
    done = subprocess.run(
        [sys.executable, "-c", program, "correct", "--in-place", essay], capture_output=True
    )
    assert (done.stderr, done.returncode, essay.read_text()) == (b"", 130, LONG)


def test_a_file_that_cannot_be_written_whole_stays_as_it_was(cli, essay):
    essay.write_text(text := "They is here.\n\n" * 100)
    done = cli(
        "correct", "--in-place", essay, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert (done.returncode, done.stderr.decode()) == (2, f"emendo: {essay}: File too large\n")
    assert (essay.read_text(), list(essay.parent.iterdir())) == (text, [essay])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["correct", "check"])
def test_output_to_a_full_disk_gets_one_line(command):
    with Path("/dev/full").open("wb") as full:
        arguments = [sys.executable, "-m", "emendo", command, "-"]
        done = subprocess.run(arguments, input=b"They is here.", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"emendo: No space left on device\n")
