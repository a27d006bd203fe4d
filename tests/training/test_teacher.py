import pytest
import torch
from pydantic import ValidationError

from emendo import EmendoError
from emendo.models.folder import load
from emendo.models.generation import generate
from emendo.training.start import starting_model


def corrected(folder, sentences):
    model = load(folder)
    sources = [model.tokenizer.encode(sentence).ids for sentence in sentences]
    found = generate([model.network], sources, model.description.tokens)
    return [model.tokenizer.decode(tokens).strip() for tokens, _ in found]


def first_loss(trainer):
    return trainer.backward(1, next(trainer.batches())).means()["loss"]


def test_a_student_learns_what_its_teacher_would_write_and_not_what_the_pairs_say(
    configure, run, learnt, pairs, write_pairs, tmp_path
):
    write_pairs(tmp_path / "train.tsv", [(wrong, wrong) for wrong, _ in pairs])
    sources, targets = zip(*pairs[:40], strict=True)

    def mended(**settings):
        folder = run(configure(learnt, steps=60, data=str(tmp_path), **settings))
        return sum(map(str.__eq__, corrected(folder, sources), targets, strict=True))

    assert mended() == 0
    assert mended(teacher={"model": str(learnt)}) > 10


def test_a_share_mixes_the_teachers_loss_with_the_targets(configure, trainer_of, learnt):
    plain, half, whole = (
        first_loss(trainer_of(configure(teacher=share and {"model": str(learnt), "share": share})))
        for share in (None, 0.5, 1)
    )
    assert whole != pytest.approx(plain, rel=1e-4)
    assert half == pytest.approx((plain + whole) / 2, rel=1e-5)


def test_a_run_resumes_exactly_and_only_under_the_same_teacher(configure, run, learnt, weights):
    teacher = run(configure(learnt))
    config = configure(teacher={"model": str(teacher)}, checkpoint_seconds=0)
    unbroken, resumed, stopped = run(config), run(config, run(config, stop=5)), run(config, stop=5)
    torch.testing.assert_close(weights(resumed), weights(unbroken), rtol=0, atol=0)
    load(learnt).save(teacher)
    with pytest.raises(EmendoError, match=r"other contents in teacher\.model"):
        run(config, stopped)


def test_a_teacher_is_trimmed_to_its_students_vocabulary(configure, run):
    trimmed = {"vocabulary": {"size": 290}}
    student = run(configure("bart", **trimmed))
    with pytest.raises(EmendoError, match="another vocabulary"):
        run(configure(student, teacher={"model": str(run(configure("bart")))}))
    alike = configure("bart", vocabulary={"like": str(student)})
    one, other = starting_model(alike), starting_model(configure("bart", **trimmed))
    torch.testing.assert_close(one.network.state_dict(), other.network.state_dict(), rtol=0, atol=0)
    assert load(run(configure(student, teacher={"model": str(run(alike))}))).tokenizer.get_vocab_size() == 290


@pytest.mark.parametrize(
    ("start", "settings", "fault"),
    [
        ("bart", {"vocabulary": {"like": "embedded"}}, "tokens that the model lacks"),
        ("bart", {"vocabulary": {"like": "embedded", "size": 9}}, "remove the other keys"),
        ("cnn-tiny", {"vocabulary": {"like": "embedded"}}, "is a preset"),
        ("bart", {"teacher": {"model": "embedded"}, "loss": {"softmax_tokens": 9}}, r"remove \[loss\]"),
    ],
)
def test_settings_that_cannot_work_are_refused(start, settings, fault, configure, run):
    with pytest.raises((EmendoError, ValidationError), match=fault):
        run(configure(start, **settings))


def test_a_misspelt_teacher_is_not_looked_for_on_the_hub(configure, trainer_of):
    with pytest.raises(EmendoError, match="runs/techer is not a model folder"):
        trainer_of(configure(teacher={"model": "runs/techer"}))
