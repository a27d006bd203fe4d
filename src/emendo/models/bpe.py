"""Learning a BPE vocabulary (Sennrich et al. 2016)."""

from collections.abc import Iterable

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from emendo.errors import EmendoError
from emendo.runtime.description import SpecialTokens, literal

START, PAD, END = SPECIAL = ["<s>", "<pad>", "</s>"]
SPECIAL_TOKENS = SpecialTokens(start=SPECIAL.index(START), pad=SPECIAL.index(PAD), end=SPECIAL.index(END))


def learn_bpe(sentences: Iterable[str], size: int = 8000) -> Tokenizer:
    """At most `size` units. Every byte is one, so any text can be written and nothing is unknown."""
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    if size < (least := len(alphabet) + len(SPECIAL)):
        raise EmendoError(f"a vocabulary of {size} is too small: the bytes and special tokens take {least}")
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"$A {END}", special_tokens=[(END, SPECIAL_TOKENS.end)]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=size, special_tokens=SPECIAL, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(sentences, trainer)
    return literal(tokenizer)
