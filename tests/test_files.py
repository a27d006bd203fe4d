import gzip
import io
import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo import EmendoError, files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))
SAVED_AS = [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")]


@given(texts, st.sampled_from(SAVED_AS))
def test_unicode_files_round_trip(text, saved_as):
    encoding, bom = saved_as
    data = (bom + "A" + text).encode(encoding)
    file = files.decode(data, "essay")
    assert (file.text, file.encode(file.text)) == ("A" + text, data)


@pytest.mark.parametrize("text", ["café", "It’s £5 – “cheap”.", "naïve"])
def test_windows_1252_is_read(text):
    assert files.decode(text.encode("cp1252"), "essay").text == text


@pytest.mark.parametrize(("encoding", "bom"), SAVED_AS)
def test_lines_stream_alike_in_any_encoding(monkeypatch, encoding, bom):
    monkeypatch.setattr(files, "SAMPLE_BYTES", 8)
    data = gzip.compress(f"{bom}ééé€€ a\r\n\r\nb\u2028c".encode(encoding))
    assert list(files.stream_lines(gzip.open(io.BytesIO(data)), "corpus")) == ["ééé€€ a", "", "b\u2028c"]  # noqa: SIM115


@posix_only
@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_writing_keeps_links_and_permissions(tmp_path, link):
    real, other = tmp_path / "real", tmp_path / "other"
    real.write_bytes(b"the old text")
    real.chmod(0o640)
    getattr(other, link)(real)
    files.write_bytes(other, b"new")
    assert real.read_bytes() == b"new"
    assert other.samefile(real)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(tmp_path.iterdir()) == [other, real]


@posix_only
@pytest.mark.parametrize("linked", [False, True])
def test_a_write_that_runs_out_of_room_loses_nothing(tmp_path, linked):
    import resource

    path = tmp_path / "essay"
    path.write_bytes(b"old")
    if linked:
        (tmp_path / "link").hardlink_to(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            files.write_bytes(path, b"new" * 100)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {b"old"}
    assert len(list(tmp_path.iterdir())) == 1 + linked


def test_binary_data_is_refused():
    with pytest.raises(EmendoError, match="archive is not a text file"):
        files.decode(gzip.compress(b"text"), "archive")
