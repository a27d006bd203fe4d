"""The edits that a model and the rules propose, each with its confidence."""

from collections.abc import Sequence
from itertools import chain

from emendo.runtime.changes import Written, changes_to
from emendo.runtime.confidence import calibrated
from emendo.runtime.description import Description
from emendo.runtime.engine import Engine
from emendo.text import guards
from emendo.text.categories import categorize
from emendo.text.edits import Edit
from emendo.text.english.articles import articles
from emendo.text.english.compounds import compounds
from emendo.text.english.confusions import confusions
from emendo.text.english.dialects import in_the_writers_spelling
from emendo.text.english.guards import keeps_meaning
from emendo.text.english.hyphens import rejoined
from emendo.text.english.idioms import idioms
from emendo.text.english.keyboards import foreign_marks
from emendo.text.english.language import is_foreign
from emendo.text.english.misfits import misfits
from emendo.text.english.phrases import phrases
from emendo.text.english.repeats import repeats
from emendo.text.english.slips import PLAIN, run_together, slips
from emendo.text.english.spacing import spacing
from emendo.text.english.spelling import respellings
from emendo.text.english.strays import strays
from emendo.text.english.subjects import joint_subjects
from emendo.text.passages import Change

GUESS = 0.5
# These are told what the model has changed.
WEIGHING_RULES = confusions, repeats, compounds, run_together, respellings, misfits
RULES = slips, articles, spacing, foreign_marks, rejoined, joint_subjects


def propose(engine: Engine, sentences: Sequence[str]) -> list[list[Edit]]:
    """For each sentence in plain form, the edits that pass the guards, however unlikely they are.

    Of two that overlap, the better comes first.
    """
    english = engine.description.language == "en"
    wanted = [
        text for text in sentences if any(map(str.isalpha, text)) and not (english and is_foreign(text))
    ]
    wanted.sort(key=len, reverse=True)  # As an engine decodes them, so that its work and ours overlap.
    found = {
        text: _edits(text, written, engine.description)
        for text, written in zip(wanted, changes_to(engine, wanted), strict=True)
    }
    return [found.get(text, []) for text in sentences]


def is_harmless(source: str, change: Change, model: Description) -> bool:
    return guards.is_safe(source, change) and (model.language != "en" or keeps_meaning(source, change))


def _edits(text: str, written: list[Written], model: Description) -> list[Edit]:
    own, scored = {one.change: one for one in written}, [one.scored for one in written]
    ruled, firm = {}, []
    if model.language == "en":
        found = [*(rule(text, scored) for rule in WEIGHING_RULES), *(rule(text) for rule in RULES)]
        firm = [*strays(text), *phrases(text), *idioms(text)]
        ruled = dict(chain(*found)) | dict.fromkeys(firm, PLAIN)
    edits = {}
    for change, confidence in (dict(scored) | ruled).items():
        overruled = change not in firm and any(
            change.overlaps(one) or change.start == one.start for one in firm
        )
        made = in_the_writers_spelling(text, change) if model.language == "en" else change
        if not overruled and is_harmless(text, made, model):
            start, end, new = made
            category, message = categorize(text, start, end, new)
            if model.calibration and change not in ruled:
                confidence = calibrated(model.calibration, text, written, own[change], category)
            edits[change] = Edit(start, end, text[start:end], new, category, message, confidence)
    # The model has read the sentence, so it goes first unless it is guessing, or a rule mends the same word.
    spans = {change[:2] for change in ruled}
    sure = {change for change, probability in scored if probability >= GUESS and change[:2] not in spans}
    order = sorted(edits, key=lambda change: (change not in sure, -edits[change].confidence))
    return [edits[change] for change in order]
