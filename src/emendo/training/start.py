"""The model that a run starts from."""

from collections.abc import Iterator
from pathlib import Path

from emendo.errors import EmendoError
from emendo.models.architectures import ARCHITECTURES, PRESETS
from emendo.models.folder import Model, new_model, open_model
from emendo.models.trimming import numbers_in, trim
from emendo.runtime.description import load_tokenizer, model_folder
from emendo.training.config import TrainConfig, VocabularyConfig
from emendo.training.corpora import read_corpus

# Not the run's seed: models that differ in theirs must share a vocabulary to form an ensemble.
VOCABULARY_SEED = 1


def from_scratch(config: TrainConfig) -> bool:
    """Whether the start is a preset, or is meant for one: a misspelt preset is not looked for on the Hub."""
    start = config.model.start
    named_like_one = start.partition("-")[0] in ARCHITECTURES and "/" not in start
    return start in PRESETS or (named_like_one and not Path(start).exists())


def starting_model(config: TrainConfig) -> Model:
    model = _new(config) if from_scratch(config) else _opened(config)
    if config.model.lora_rank and model.description.architecture != "pretrained":
        raise EmendoError(f"LoRA is for pretrained models: set model.lora_rank = 0 for {config.model.start}")
    exported = {"step": "export"} in model.description.provenance[-1:]  # Its detector serves the runtime.
    if config.model.detector is not None or (model.network.detector and (config.model.reverse or exported)):
        _set_detector(model, config)
    model.network.set_dropout(config.model.dropout)
    return model


def _new(config: TrainConfig) -> Model:
    start, vocabulary = config.model, config.vocabulary or VocabularyConfig()
    if vocabulary.like:
        raise EmendoError(f"vocabulary.like trims a pretrained model, and '{start.start}' is a preset")
    sentences = _corrected_side(config, vocabulary)
    return new_model(start.start, sentences, vocabulary.size, start.language or "en", start.shape)


def _opened(config: TrainConfig) -> Model:
    start, vocabulary = config.model, config.vocabulary
    if start.shape:
        raise EmendoError(f"model.shape changes a preset, and '{start.start}' is not one")
    model = open_model(start.start)
    description = model.description
    if start.reverse or start.language not in (None, description.language):
        # For the same task they stay, since old thresholds serve far better than none.
        description.thresholds, description.calibration = {}, None
    description.language = start.language or description.language
    if vocabulary and (vocabulary.like or vocabulary.size < model.tokenizer.get_vocab_size()):
        _trim(model, config, vocabulary)
    return model


def _set_detector(model: Model, config: TrainConfig) -> None:
    from emendo.models.pretrained import Pretrained  # Importing transformers takes seconds.

    if isinstance(model.network, Pretrained):
        model.network.set_detector(bool(config.model.detector))
    elif config.model.detector:
        raise EmendoError(f"a detector is for pretrained models, and {config.model.start} is not one")


def _trim(model: Model, config: TrainConfig, vocabulary: VocabularyConfig) -> None:
    from emendo.models.pretrained import Pretrained  # Importing transformers takes seconds.

    if not isinstance(model.network, Pretrained):
        raise EmendoError(f"{config.model.start} keeps the vocabulary that it has: remove [vocabulary]")
    if vocabulary.like:
        other = load_tokenizer(model_folder(vocabulary.like))
        model.tokenizer, kept = other, numbers_in(model.tokenizer, other)
    else:
        model.tokenizer, kept = trim(model.tokenizer, _corrected_side(config, vocabulary), vocabulary.size)
    model.network.keep_tokens(kept)


def _corrected_side(config: TrainConfig, vocabulary: VocabularyConfig) -> Iterator[str]:
    """The text that a vocabulary is made for. A reverse model's is the same."""
    for corpus in (config.train if vocabulary.from_train else []) + vocabulary.text:
        for pair in read_corpus(corpus, Path(config.data), VOCABULARY_SEED):
            if corpus.weight_of(edited=pair.source != pair.target):
                yield pair.target
