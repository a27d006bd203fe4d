from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from emendo.text.english.lexicon import RARE, near_words, ordinary_words


@settings(max_examples=40, deadline=None)
@given(st.data(), st.integers(1, 2), st.text("abcdefghijklmnopqrstuvwxyzé", max_size=2), st.integers(0, 2))
def test_near_words_are_those_that_a_search_of_every_word_finds(data, slips, typed, dropped):
    words = ordinary_words(RARE)
    meant = words[data.draw(st.integers(0, len(words) - 1))]
    place = data.draw(st.integers(0, len(meant)))
    word = meant[:place] + typed + meant[place + dropped :] or meant
    assert set(near_words(word, slips)) == {other for other in words if OSA.distance(word, other) <= slips}
