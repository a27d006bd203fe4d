import json
import os
import shutil
import subprocess
import sys

import pytest

from emendo.runtime.description import EMBEDDED

WRONG = "Dear Zoë,\r\n\r\n\tShe go to the café  every day.\r\n"
RIGHT = WRONG.replace("go ", "goes ")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and terminals")


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "my essay.txt"
    path.write_bytes(WRONG.encode())
    return path


def test_a_pipe_gets_plain_text_whatever_the_locale(cli):
    done = cli("correct", stdin=WRONG.encode(), env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert (done.returncode, done.stdout, done.stderr) == (0, RIGHT.encode(), b"")


@posix_only
def test_a_terminal_gets_colour(essay):
    screen, terminal = os.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    subprocess.run(
        [sys.executable, "-m", "emendo", "correct", essay], stdout=terminal, env=environment, check=True
    )
    os.close(terminal)
    shown = b""
    while b"day" not in shown:
        shown += os.read(screen, 1000)
    os.close(screen)
    assert b"\x1b[31m\x1b[9mgo\x1b[0m\x1b[32m\x1b[1mgoes\x1b[0m" in shown


def test_json_has_a_line_for_each_input(cli, essay):
    first, second = map(json.loads, cli("correct", essay, "-", "--json", stdin=b"Fine.").stdout.splitlines())
    assert (first["path"], first["text"]) == (str(essay), RIGHT)
    fields = ["start", "end", "original", "replacement", "category", "message", "confidence"]
    assert list(first["edits"][0]) == fields
    assert second == {"path": "-", "text": "Fine.", "edits": []}


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_patch_can_apply_the_diff(cli, essay):
    filler = "It is a fine day.\r\n" * 9
    essay.write_bytes(f"{WRONG}{filler}They is here.".encode("cp1252"))
    subprocess.run(["patch", "--binary", essay], input=cli("correct", essay, "--diff").stdout, check=True)
    assert essay.read_bytes() == f"{RIGHT}{filler}They are here.".encode("cp1252")


def test_in_place_keeps_each_files_encoding(cli, tmp_path):
    boms = {"utf-8": "\ufeff", "utf-16-le": "\ufeff", "utf-16-be": "\ufeff", "cp1252": ""}
    for encoding, bom in boms.items():
        (tmp_path / encoding).write_bytes((bom + WRONG).encode(encoding))
    assert cli("correct", "--in-place", *tmp_path.iterdir()).stdout == b""
    expected = {encoding: (bom + RIGHT).encode(encoding) for encoding, bom in boms.items()}
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == expected


def test_out_leaves_the_input_alone(cli, essay, tmp_path):
    cli("correct", essay, "--out", tmp_path / "out.txt")
    assert (essay.read_bytes(), (tmp_path / "out.txt").read_bytes()) == (WRONG.encode(), RIGHT.encode())


def test_tokenized_lines_keep_their_count_and_their_tokens(cli):
    lines = b'He do n\'t like ( well - known ) songs .\n\n" They is here , " she said .\n'
    expected = lines.replace(b"do n", b"does n").replace(b"They is", b"They are")
    assert cli("correct", "--tokenized", stdin=lines).stdout == expected


def assert_refused(done, cause):
    assert (done.returncode, done.stdout) == (2, b"")
    (line,) = done.stderr.decode().splitlines()
    assert cause in line


def test_a_bad_input_stops_the_job_before_anything_changes(cli, essay, tmp_path):
    (tmp_path / "photo").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert_refused(cli("correct", "--in-place", essay, tmp_path / "photo"), "photo is not a text file")
    assert_refused(cli("correct", "--in-place", essay, tmp_path / "gone"), "gone: No such file")
    assert_refused(cli("correct", "--in-place", "--diff", essay), "do not go together")
    assert essay.read_bytes() == WRONG.encode()


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("weights-3.safetensors", lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        ("decoder.onnx", None, "decoder.onnx is missing"),
        ("emendo.json", lambda data: data[:50], "damaged"),
        ("emendo.json", lambda data: data.replace(b'"format_version": ', b'"format_version": 9'), "newer"),
    ],
)
def test_a_damaged_model_gets_one_line(cli, essay, tmp_path, name, damage, cause):
    model = shutil.copytree(EMBEDDED, tmp_path / "model")
    data = (model / name).read_bytes()
    (model / name).unlink()
    if damage:
        (model / name).write_bytes(damage(data))
    assert_refused(cli("correct", essay, "--model", model), cause)
    shutil.rmtree(model)
