"""Against a loopback server, with archives of the official layout and sentences written for these tests."""

import bz2
import io
import lzma
import tarfile
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from xml.sax.saxutils import escape

import pytest

from emendo.corpus.public.archives import fetch_archive
from emendo.corpus.public.catalogue import catalogue
from emendo.corpus.public.wikipedia import fetch_wikipedia, sentences
from emendo.errors import EmendoError

CONTENT = b"S She go home .\n"
GOLD = "conll14st-test-data/noalt/official-2014.combined.m2"
LAYOUTS = {
    "wi_locness": [
        *(f"wi+locness/json/{level}.train.json" for level in "ABC"),
        "wi+locness/m2/ABCN.dev.gold.bea19.m2",
        "wi+locness/licence.wi.txt",
    ],
    "fce": ["fce/json/fce.train.json", "fce/json/fce.dev.json", "fce/licence.txt"],
    "conll14": [GOLD, "conll14st-test-data/README"],
    "jfleg": [
        f"jfleg-ee06ff8/{part}/{part}.{side}"
        for part in ("dev", "test")
        for side in ("src", "ref0", "ref1", "ref2", "ref3")
    ],
}
ARTICLE = """{{Infobox river|name=Ouse|note=This sentence is inside a template.}}
[[File:Ouse.jpg|thumb|This sentence is only a [[caption]] here.]]
The '''Ouse''' is a slow [[stream|river]] in the&nbsp;north.<ref>A long note that is not prose.</ref> It is \
{{convert|84|km}} long from end to end. Its [[barge]]s once carried wool to the sea.{{sfn|Ames|1990}}
== A heading that reads like a sentence. ==
* An item of a list is not a paragraph.
{|
| A cell of a table is not one either.
|}
<!-- Nobody reads this comment at all. -->Floods come in most winters now.
[[Category:Rivers]]"""
PROSE = [
    "The Ouse is a slow river in the north.",
    "Its barges once carried wool to the sea.",
    "Floods come in most winters now.",
]


def archive(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for member in members:
            if isinstance(member, str):
                member = tarfile.TarInfo(member)
                member.size = len(CONTENT)
            tar.addfile(member, io.BytesIO(CONTENT))
    return packed.getvalue()


def dump(*pages):
    xml = "".join(
        f"<page><ns>{space}</ns>{extra}<revision><text>{escape(text)}</text></revision></page>"
        for space, extra, text in pages
    )
    return bz2.compress(f'<mediawiki xmlns="urn:export-0.11">{xml}</mediawiki>'.encode())


@pytest.fixture
def serve(monkeypatch):
    """Serve some bytes, and return their address. `sent` cuts the response short."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    response = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            serve.requests += 1
            self.send_response(response["status"])
            self.send_header("Content-Length", str(len(response["body"])))
            self.end_headers()
            self.wfile.write(response["body"][: response["sent"]])

    def serve(body, status=200, sent=None):
        response.update(body=body, status=status, sent=sent)
        return f"http://127.0.0.1:{server.server_port}/archive"

    serve.requests = 0
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield serve
        server.shutdown()


def known(name):
    """The catalogue's entry, with the digests of the files written here."""
    source = catalogue()[name]
    return source.model_copy(update={"files": dict.fromkeys(source.files, sha256(CONTENT).hexdigest())})


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_archive_becomes_the_layout_that_recipes_expect(name, serve, tmp_path):
    fetch_archive(known(name), serve(archive(*LAYOUTS[name])), tmp_path / name)
    assert {(tmp_path / name / file).read_bytes() for file in known(name).files} == {CONTENT}
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(LAYOUTS[name])
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def test_the_known_digests_are_those_of_the_real_corpora(data):
    for source in catalogue().values():
        for name, digest in source.files.items():
            assert sha256((data / source.path / name).read_bytes()).hexdigest() == digest


def flipped_checksum(body):
    return body[:-8] + bytes([body[-8] ^ 1]) + body[-7:]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ({"body": b"", "status": 404}, "cannot download .* 404"),
        ({"body": archive(GOLD), "sent": -10}, "cut short"),
        ({"body": flipped_checksum(archive(GOLD))}, "damaged"),
        ({"body": b"<html>Please sign in</html>"}, "another format"),
        ({"body": archive("conll14st-test-data/README")}, "has no official-2014.combined.m2"),
        ({"body": archive(GOLD, "conll14st-test-data/../../escaped")}, "points outside"),
        ({"body": archive(GOLD, "conll14st-test-data/..\\..\\escaped")}, "points outside"),
    ],
)
def test_a_bad_download_leaves_nothing(response, cause, serve, tmp_path):
    with pytest.raises(EmendoError, match=cause):
        fetch_archive(known("conll14"), serve(**response), tmp_path / "data" / "conll14")
    assert list(tmp_path.rglob("*")) == [tmp_path / "data"]


def test_an_archive_writes_neither_through_a_link_nor_at_an_absolute_path(serve, tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("mine")
    link = tarfile.TarInfo("conll14st-test-data/README")
    link.type, link.linkname = tarfile.SYMTYPE, str(outside)
    fetch_archive(known("conll14"), serve(archive(link, link.name, GOLD)), tmp_path / "linked")
    with pytest.raises(EmendoError, match="points outside"):
        fetch_archive(known("conll14"), serve(archive(GOLD, str(outside))), tmp_path / "absolute")
    assert outside.read_text() == "mine"
    assert not (tmp_path / "linked" / "README").is_symlink()


def test_the_command_shows_the_licence_first_then_checks_and_never_replaces(cli, serve, tmp_path):
    command = ["data", "fetch", "conll14", "--data", tmp_path, "--from", serve(archive(GOLD))]
    declined = cli(*command, stdin=b"n\n")
    assert (declined.returncode, serve.requests) == (2, 0)
    assert b"copyright 2014" in declined.stderr
    unknown = cli(*command, "--yes")
    assert (unknown.returncode, b"--no-verify" in unknown.stderr) == (2, True)
    assert cli(*command, "--no-verify", stdin=b"y\n").returncode == 0
    assert (tmp_path / "conll14" / "official-2014.combined.m2").read_bytes() == CONTENT
    assert (cli(*command).returncode, serve.requests) == (0, 2)
    assert b"conll14     present" in cli("data", "list", "--data", tmp_path).stdout


def test_a_licensed_corpus_says_how_to_add_it(cli, tmp_path):
    result = cli("data", "fetch", "nucle", "--data", tmp_path)
    assert result.returncode == 2
    assert str(tmp_path / "nucle" / "nucle.train.gold.bea19.m2") in result.stderr.decode()


def test_only_the_whole_sentences_of_paragraphs_are_clean_text():
    assert list(sentences(ARTICLE)) == PROSE


def test_a_dump_gives_the_sentences_of_its_articles(cli, serve, tmp_path):
    talk = "Nobody on a talk page writes clean text."
    address = serve(dump((1, "", talk), (0, '<redirect title="Ouse"/>', talk), *[(0, "", ARTICLE)] * 2))
    result = cli(
        "data", "fetch", "wikipedia", "--data", tmp_path, "--from", address, "--yes", "--sentences", 4
    )
    assert result.returncode == 0, result.stderr
    text = lzma.decompress((tmp_path / "mono" / "wikipedia.txt.xz").read_bytes()).decode()
    assert text.splitlines() == [*PROSE, PROSE[0]]


@pytest.mark.parametrize("body", [dump((0, "", ARTICLE))[:-20], b"<html></html>", dump()])
def test_a_bad_dump_leaves_nothing(body, serve, tmp_path):
    with pytest.raises(EmendoError, match=r"cut short|no articles"):
        fetch_wikipedia(serve(body), tmp_path / "wikipedia.txt.xz", None)
    assert not any(tmp_path.iterdir())
