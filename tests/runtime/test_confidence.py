"""What an edit's confidence rests on, with the embedded model's own fit."""

import math

import pytest

import emendo
from emendo.runtime.changes import Written, changes_to
from emendo.runtime.confidence import calibrated, traits
from emendo.runtime.description import EMBEDDED, load_description
from emendo.runtime.engine import Hypothesis
from emendo.runtime.exported import ExportedEngine
from emendo.text.categories import MESSAGES
from emendo.text.passages import Change

CALIBRATION = load_description(EMBEDDED).calibration
SENTENCE = "We did a mistake in the plan."


def written(replacement, *chances):
    return Written(Change(3, 6, replacement), [0, 0], list(map(math.log, chances)), [0])


def confidence(change, category="word-choice"):
    return calibrated(CALIBRATION, SENTENCE, [change], change, category)


def test_a_correction_that_editors_often_make_counts_for_more_than_a_rewording():
    assert confidence(written("made", 0.8)) > confidence(written("found", 0.8)) + 0.15


@pytest.mark.parametrize("category", MESSAGES)
def test_the_surer_the_model_the_surer_the_edit(category):
    chances = [confidence(written("made", chance), category) for chance in (1e-30, 0.1, 0.5, 0.9, 1)]
    assert 0 < chances[0] < chances[-1] < 1
    assert chances == sorted(chances)


def test_every_trait_has_a_weight_and_every_weight_a_trait():
    change = written("made", 0.8)
    names = {name for kind in MESSAGES for name in traits(CALIBRATION, SENTENCE, [change], change, kind)}
    assert names == CALIBRATION.weights.keys()


def test_without_a_calibration_it_is_the_product_of_the_tokens_probabilities():
    engine, sentence = ExportedEngine(EMBEDDED), "She is interested on music."
    engine.description.calibration = None
    (edit,) = emendo.Corrector(engine).correct(sentence).edits
    (output,) = engine.generate([engine.tokenizer.encode(sentence).ids])
    assert edit.confidence == pytest.approx(math.exp(output.log_probs[4]))


def test_a_word_that_loses_its_last_piece_is_only_as_sure_as_the_token_that_skips_it():
    engine = ExportedEngine(EMBEDDED)
    tokens = engine.tokenizer.encode("The problem here.").ids
    engine.generate = lambda _: [Hypothesis(tokens, [0, 0, math.log(0.6), 0, 0])]
    (changes,) = changes_to(engine, ["The problem's here."])
    assert [one.scored for one in changes] == [(Change(4, 13, "problem"), pytest.approx(0.6))]
