from hypothesis import given
from hypothesis import strategies as st

from emendo.server.annotation import MASK, AnnotatedText, Markup, Text
from emendo.text import formats

prose = st.text("aB. \n😀", max_size=6)
items = st.builds(Text, text=prose) | st.builds(Markup, markup=st.text("<>", max_size=3), interpretAs=prose)


@given(st.lists(items, max_size=8))
def test_annotated_text_reads_as_its_prose_and_only_its_text_is_editable(items):
    text = AnnotatedText(items)
    passages = list(text.passages())
    assert [each.text for each in passages] == [each.text for each in formats.passages(text.prose, "text")]
    assert text.masked() == text.source.replace("<", MASK).replace(">", MASK)
    for piece in (piece for passage in passages for piece in passage.pieces):
        written = text.source[piece.start : piece.end]
        assert written == piece.text if piece.editable else not written.strip("<>")
