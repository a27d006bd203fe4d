"""What must hold whatever the model writes: checked with the embedded model and with a deranged one."""

import re
import textwrap
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import emendo
from emendo.runtime.description import EMBEDDED
from emendo.runtime.exported import ExportedEngine
from emendo.text.categories import MESSAGES
from emendo.text.tokenized import tokenize

SENTENCES = [
    "She go to school every days.",
    "We was very happy about the the trip to the mountains.",
    "My brother dont like this kind of musics, but I does.",
    "Yesterday I have bought a umbrella , becuase it rained.",
    "He said “it’s to late” and leaved the room.",
    "The results is shown in last table.",
]
UNTOUCHABLE = [
    "https://example.org/recieve?q=teh&x=1",
    "www.exmaple.com/he_go",
    "jo.teh@exmaple.org",
    "/usr/lcoal/bin/pyhton",
    r"C:\Users\teh\documnets",
    "notse.txt",
    "1,204.50",
    "3.5%",
    "12:45",
    "getUserNmae",
    "</s>",
    "<mask>",
    "Tromsø",
    "привет",
    "今日は",
    "🎉",
    "👩‍👩‍👧",
]
FOREIGN = [
    "Wir haben am Wochenende unsere Freunde in der Stadt besucht.",
    "Je ne sais pas pourquoi il est parti sans dire au revoir.",
    "No tengo tiempo para terminar el trabajo esta semana.",
    "Ik heb gisteren een nieuwe fiets voor mijn dochter gekocht.",
    "Domani andiamo al mare con i nostri amici.",
    "Saya tidak tahu di mana dia tinggal sekarang.",
    "Я вчора написала довгого листа сестрі.",
    "明日は雨が降るでしょう。",
]
GAPS = [" "] * 12 + ["  ", "\n", "\r\n", "\t", "\n\n", " \r\n\r\n  ", "\xa0", "\n    ", "-\n", "\n> "]

words = st.sampled_from(SENTENCES).map(str.split)


@st.composite
def documents(draw):
    chosen = [word for sentence in draw(st.lists(words, min_size=1, max_size=3)) for word in sentence]
    for extra in draw(st.lists(st.sampled_from(UNTOUCHABLE), max_size=3)):
        chosen.insert(draw(st.integers(0, len(chosen))), extra)
    return "".join(word + draw(st.sampled_from(GAPS)) for word in chosen)


@pytest.fixture(params=["corrector", "deranged"], scope="module")
def either(request):
    return request.getfixturevalue(request.param).with_options(min_confidence=0)


def assert_sound(text, result):
    rebuilt, position = "", 0
    for edit in result.edits:
        assert position <= edit.start <= edit.end
        assert text[edit.start : edit.end] == edit.original != edit.replacement
        assert edit.category in MESSAGES
        assert edit.message
        assert 0 <= edit.confidence <= 1
        rebuilt += text[position : edit.start] + edit.replacement
        position = edit.end
    assert rebuilt + text[position:] == result.text
    assert re.findall(r"[\r\n\t]", result.text) == re.findall(r"[\r\n\t]", text)


@settings(max_examples=60)
@given(text=documents())
def test_only_prose_changes(either, text):
    result = either.correct(text)
    assert_sound(text, result)
    for untouchable in UNTOUCHABLE:
        assert result.text.count(untouchable) == text.count(untouchable)


@settings(max_examples=300)
@given(
    text=st.text() | st.text("ab .,'\"\n\r\t-\u200b\ud83d🎉é", max_size=40),
    format=st.sampled_from(["text", "lines", "tokenized"]),
)
def test_any_string_is_survived(deranged, text, format):
    assert_sound(text, deranged.correct(text, format))


def test_the_deranged_model_does_get_edits_through(deranged):
    assert sum(len(deranged.correct(sentence * 3).edits) for sentence in SENTENCES) > 3


@pytest.mark.parametrize("sentence", FOREIGN)
def test_other_languages_stay(either, sentence):
    assert either.correct(sentence).edits == either.correct(sentence.upper()).edits == []
    assert sentence in either.correct(f'My teacher have wrote "{sentence}" on the board.').text


@settings(max_examples=30)
@given(sentence=st.sampled_from(SENTENCES), width=st.integers(12, 50), end=st.sampled_from(["\n", "\r\n"]))
def test_wrapping_changes_no_word(corrector, sentence, width, end):
    wrapped = end.join(textwrap.wrap(sentence, width))
    assert corrector.correct(wrapped).text.split() == corrector.correct(sentence).text.split()


@settings(max_examples=30)
@given(width=st.integers(24, 70), margin=st.sampled_from(["", "> ", ">> ", "# ", "// "]))
def test_wrapping_at_a_hyphen_or_in_a_margin_raises_no_alarm(corrector, width, margin):
    text = "Our long-term, low-cost plan for cloud-based tools has well-known, clear-cut and up-to-date aims."
    assert not corrector.correct(textwrap.indent(textwrap.fill(text, width), margin)).edits


@pytest.mark.parametrize("marks", ["´‐", "`‑", "ʼ-"])
def test_a_keyboards_own_apostrophe_and_hyphen_change_no_edit(corrector, marks):
    text = "I can't came, since it's a step-by-step job and my brother's car have broken down."
    typed = str.maketrans("'-", marks)
    expected = corrector.correct(text).text
    assert expected != text
    assert corrector.correct(text.translate(typed)).text == expected.translate(typed)
    assert (
        "can’t came"
        in corrector.with_options(words=["can't came".translate(typed)]).correct(text.replace("'", "’")).text
    )


@settings(max_examples=50)
@given(sentence=st.sampled_from(SENTENCES), name=st.sampled_from(["Zoë", "the café", "José Núñez", "Nguyễn"]))
def test_decomposed_accents_change_no_edit(either, sentence, name):
    text = f"She go to {name} and {name}. Like {name}, {sentence}"
    whole, split = either.correct(text), either.correct(normalize("NFD", text))
    assert split.text == normalize("NFD", whole.text)
    assert [edit.confidence for edit in split.edits] == [edit.confidence for edit in whole.edits]


@pytest.mark.parametrize("listed", ["NFC", "NFD"])
@pytest.mark.parametrize("written", ["NFC", "NFD"])
def test_own_words_match_however_their_accents_are_stored(corrector, listed, written):
    text = normalize(written, "My friend Zoë have two dogs.")
    assert corrector.correct(text).edits
    assert not corrector.with_options(words=[normalize(listed, "Zoë have")]).correct(text).edits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It’s late, and he dont care.", "n’t"),
        ("It's late, and he dont care.", "n't"),
        ("She said “stop”. He dont care.", "n’t"),
        ("It’s late. It’s dark. It's cold, and he dont care.", "n't"),
    ],
)
def test_replacements_follow_the_writers_apostrophes(corrector, text, expected):
    assert expected in corrector.with_options(min_confidence=0).correct(text).text


def test_a_sentence_in_capitals_is_corrected_in_capitals(corrector):
    text = "Marek and I was late, and my sister go to the US every days."
    expected = corrector.correct(text).text
    assert expected != text
    assert corrector.correct(text.upper()).text == expected.upper()


def test_a_line_of_verse_gains_no_full_stop(corrector):
    verse = "The fog comes down across the bay\nAnd hides the boats that lie there,\nWhile we is asleep.\n"
    assert corrector.correct(verse).text == verse.replace("we is", "we are")


def test_a_special_token_is_text(corrector):
    result = corrector.correct("The tag </s> ends it, and he go home every night.")
    assert "</s> ends it" in result.text
    assert "he goes home" in result.text


def test_a_long_line_without_punctuation_is_corrected_to_its_end(corrector):
    line = "we walked along the river and talked about our plans " * 1000 + "and they is very happy"
    result = corrector.correct(line)
    assert_sound(line, result)
    assert "very happy" in result.text
    assert any(edit.original == "is" for edit in result.edits)


def test_a_long_line_costs_the_model_in_proportion(deranged, monkeypatch):
    read = []
    monkeypatch.setattr(deranged, "edits_for", lambda texts: read.extend(texts) or [[] for _ in texts])
    line = " ".join(f"word{'s' * (number % 5)}" for number in range(10_000))
    deranged.correct(line)
    assert max(map(len, read)) < 500
    assert len(line) < sum(map(len, read)) < 2 * len(line)


def test_a_result_is_the_same_alone_in_any_batch_and_on_any_threads():
    texts = [*SENTENCES, " and ".join(SENTENCES).replace(".", ""), "Hi."]
    engine = ExportedEngine(EMBEDDED, threads=1)
    alone = [emendo.Corrector(engine, min_confidence=0).correct(text) for text in texts]
    assert list(emendo.Corrector(engine, min_confidence=0).correct_many(texts)) == alone
    assert list(emendo.Corrector(threads=3, min_confidence=0).correct_many(texts[::-1])) == alone[::-1]


@given(sentences=st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4), data=st.data())
def test_tokens_in_gives_tokens_out(deranged, sentences, data):
    lines = [" ".join(data.draw(st.permutations(tokenize(sentence, False)))) for sentence in sentences]
    result = deranged.correct("\n".join(lines), "tokenized")
    corrected = result.text.split("\n")
    assert len(corrected) == len(lines)
    assert all(line.split(" ") == line.split() for line in corrected)
