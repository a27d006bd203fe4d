"""The model that a run starts from."""

from pathlib import Path

from emendo.models.folder import Model, open_model
from emendo.models.pretrained import Pretrained
from emendo.models.trimming import trim
from emendo.training.config import TrainConfig
from emendo.training.corpora import read_corpus


def starting_model(config: TrainConfig) -> Model:
    model = open_model(config.model.start)
    assert isinstance(model.network, Pretrained)
    model.network.set_dropout(config.model.dropout)
    model.description.language = config.model.language or model.description.language
    if config.vocabulary and config.vocabulary.size < model.tokenizer.get_vocab_size():
        sentences = (
            pair.target
            for corpus in config.train + config.vocabulary.text
            for pair in read_corpus(corpus, Path(config.data), config.seed)
        )
        model.tokenizer, kept = trim(model.tokenizer, sentences, config.vocabulary.size)
        model.network.keep_tokens(kept)
    return model
