import io
import json
import random
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from emendo import EmendoError
from emendo.checking import correct_docx
from emendo.text.formats.docx import WordFile, package

BY_TEACHER = 'w:id="7" w:author="Teacher" w:date="2024-01-01T00:00:00Z"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = "<w:r><w:instrText>CITATION he go</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + run(result) + mark("end")


PARTS = [
    run("The cat sit on a mat. "),
    run("We li") + '<w:proofErr w:type="spellStart"/>' + run("kes café 🎉 "),
    run("bold words ", "<w:b/>"),
    run("restyled text ", f"<w:i/><w:rPrChange {BY_TEACHER}><w:rPr/></w:rPrChange>"),
    f'<w:hyperlink w:anchor="top">{run("a link here")}</w:hyperlink>',
    f"<w:ins {BY_TEACHER}>{run('added by the ')}{run('teacher, and more ')}</w:ins>",
    f"<w:del {BY_TEACHER}><w:r><w:delText>struck out</w:delText></w:r></w:del>",
    "<w:r><w:t>one two</w:t><w:tab/><w:t>three four</w:t><w:br/><w:t>five</w:t></w:r>",
    "<m:oMath><m:r><m:t>he go</m:t></m:r></m:oMath>",
    "<w:r><w:drawing/></w:r>",
    field("(Lee go 2020) "),
]


def word_file(*paragraphs, build=lambda document: None):
    document = docx.Document()
    for content in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    build(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def body(data):
    return etree.fromstring(members(data)["word/document.xml"])


def rejected(root):
    """Each character and object with its formatting and what encloses it, without Emendo's changes."""

    def mine(element):
        return element.get(qn("w:author")) == "Emendo"

    found = []
    for element in root.iter(qn("w:r")):
        if not any(mine(outer) for outer in element.iterancestors(qn("w:ins"))):
            around = [
                (outer.tag, outer.get(qn("w:author"))) for outer in element.iterancestors() if not mine(outer)
            ]
            style = [inner.tag for inner in element.iterfind(qn("w:rPr") + "//*")]
            for child in element.iterchildren():
                if child.tag != qn("w:rPr"):
                    found += [(atom, style, around) for atom in child.text or [child.tag]]
    return found


@pytest.mark.parametrize("seed", range(4))
def test_accepting_gives_the_correction_and_rejecting_the_original(wildly, seed):
    rng = random.Random(seed)
    data = word_file(*("".join(rng.choices(PARTS, k=6)) for _ in range(40)))
    original = WordFile(data)
    correction = wildly(original.text, "docx", seed)
    marked = original.with_changes(correction.edits)
    root = body(marked)

    assert len(correction.edits) > 100
    assert WordFile(marked).text == correction.text
    assert rejected(root) == rejected(body(data))
    assert correction.text.count("(Lee go 2020)") == original.text.count("(Lee go 2020)")
    assert not root.findall(".//{*}ins//{*}ins") + root.findall(".//{*}del//{*}t")
    new_ids = [
        e.get(qn("w:id")) for e in root.iter("{*}ins", "{*}del", "{*}rPrChange") if e.get(qn("w:id")) != "7"
    ]
    assert len(new_ids) == len(set(new_ids))
    assert members(marked) | {"word/document.xml": b""} == members(data) | {"word/document.xml": b""}


def test_a_word_split_over_runs_is_replaced_whole_in_its_formatting(replacing):
    file = WordFile(word_file(run("We ") + run("li", "<w:b/>") + run("kes it.", "<w:b/>")))
    root = body(file.with_changes(replacing(file.text, "docx", "likes", "like").edits))
    assert [element.text for element in root.iter("{*}delText")] == ["li", "kes"]
    assert root.findtext(".//{*}ins//{*}t") == "like"
    assert root.find(".//{*}ins//{*}b") is not None


def test_headings_lists_and_cells_gain_no_full_stop(replacing):
    words = "Some words that go on for long enough to be a sentence"

    def build(document):
        document.add_heading(words)
        document.add_paragraph(words, style="List Bullet")
        document.add_table(1, 1).cell(0, 0).text = words
        document.add_paragraph(words)

    text = WordFile(word_file(build=build)).text
    assert replacing(text, "docx", "$", ".").text == f"{words}\n" * 3 + f"{words}.\n"


def test_footnotes_are_corrected_in_their_own_part(replacing):
    parts = members(word_file(run("Fine.")))
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    listed = f'<Override PartName="/word/footnotes.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", listed.encode())
    note = f'<w:footnote w:id="1"><w:p>{run("He go.")}</w:p></w:footnote>'
    parts["word/footnotes.xml"] = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    file = WordFile(repacked(parts))
    marked = file.with_changes(replacing(file.text, "docx", "go", "goes").edits)
    assert WordFile(marked).text == "Fine.\nHe goes.\n"
    assert members(marked)["word/document.xml"] == parts["word/document.xml"]


def test_a_file_with_nothing_to_correct_keeps_its_bytes():
    data = word_file(run("Fine."))
    assert WordFile(data).with_changes([]) == data


def test_bad_files_are_refused_with_their_cause(monkeypatch):
    data = word_file(run("Fine."))
    parts = members(data)
    for bad, cause in [
        (b"", "not a Word file"),
        (data[: len(data) // 2], "not a Word file"),
        (b"\xd0\xcf\x11\xe0 and so on", "password"),
        (repacked({"a.txt": ""}), "missing"),
        (repacked(parts | {"word/document.xml": "<workbook/>"}), "no Word document"),
        (repacked(parts | {"word/document.xml": "<a>" * 5000 + "</a>" * 5000}), "depth"),
        (
            repacked(parts | {"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
            "document type",
        ),
    ]:
        with pytest.raises(EmendoError, match=rf"^essay\.docx .*{cause}"):
            WordFile(bad, "essay.docx")
    for limit in ("MOST_XML_BYTES", "MOST_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(package, limit, 1000)
            with pytest.raises(EmendoError, match="too large"):
                WordFile(data)


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "essay.docx"
    path.write_bytes(word_file(run("He have two dogs.")))
    return path


def test_from_python(corrector, essay, tmp_path):
    correction = correct_docx(essay, tmp_path / "marked.docx", corrector)
    assert correction.text == "He has two dogs.\n"
    assert body((tmp_path / "marked.docx").read_bytes()).findtext(".//{*}ins//{*}t") == "has"


def test_from_the_command_line(cli, essay, tmp_path):
    marked = tmp_path / "marked.docx"
    assert cli("correct", essay).stdout == b"He has two dogs.\n"
    assert json.loads(cli("correct", essay, "--json").stdout)["edits"][0]["original"] == "have"
    assert cli("correct", essay, "--out", marked).returncode == 0
    assert cli("correct", essay, "--in-place").returncode == 0
    for path in essay, marked:
        assert body(path.read_bytes()).findtext(".//{*}delText") == "have"


def test_text_is_not_saved_under_a_word_name(cli, tmp_path):
    result = cli("correct", "--out", tmp_path / "a.docx", stdin=b"Some text.")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
