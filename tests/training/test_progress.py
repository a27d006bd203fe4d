from emendo.cli import progress
from emendo.cli.progress import progress_bar


def test_a_short_job_writes_nothing_into_a_pipe(capsys):
    with progress_bar("Correcting") as show:
        show(1, 2, "")
    assert capsys.readouterr() == ("", "")


def test_a_long_job_writes_plain_lines_with_the_time_left(capsys, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    with progress_bar("Training", silent_for=0) as show:
        show(1, 4, "loss 2.0")
        show(2, 4, "loss 1.0")
    first, second = capsys.readouterr().err.splitlines()
    assert first == "Training  25%  loss 2.0"
    assert second.startswith("Training  50%  0:00:0")
    assert second.endswith(" left  loss 1.0")
