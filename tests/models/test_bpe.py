import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.models.bpe import SPECIAL_TOKENS, learn_bpe
from emendo.text.typography import plain


@pytest.fixture(scope="module")
def tokenizer(sentences):
    return learn_bpe([*sentences, *["Вона читає книжку."] * 9], 300)


@given(st.text().map(plain) | st.just("<s> a </s><pad>"))
def test_any_text_comes_back_and_only_its_last_token_is_special(tokenizer, text):
    *words, last = tokenizer.encode(text).ids
    assert last == SPECIAL_TOKENS.end
    assert not set(words) & set(SPECIAL_TOKENS.model_dump().values())
    assert tokenizer.decode(words).removeprefix(" ") == text


def test_common_words_of_any_alphabet_become_one_unit(tokenizer):
    assert tokenizer.get_vocab_size() == 300
    assert len(tokenizer.encode("Вона читає книжку", add_special_tokens=False)) == 3
