import pytest
import torch

from core.errors import ignore
from core.models.heads import BiLSTM
from core.models.training import Run, fit


class Cancelled(Exception):
    pass


def train_line(work, report):
    torch.manual_seed(0)
    model, points = torch.nn.Linear(1, 1), torch.linspace(-1, 1, 40)[:, None]

    def loss(batch):
        return (model(torch.stack(batch)) - 3 * torch.stack(batch)).square().mean()

    run = Run(work, report, epochs=4)
    options = {"loss": loss, "validate": lambda: -loss([*points]).item(), "learning_rate": 0.2}
    fit(model, [*points], [1] * 40, run=run, **options)
    return model.weight.item()


def test_training_that_is_cancelled_resumes_and_ends_as_if_it_had_not_been(tmp_path):
    def cancel(progress):
        if progress.done == 60:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_line(tmp_path / "cut", cancel)
    reports = []
    resumed = train_line(tmp_path / "cut", reports.append)
    assert reports[0].done == 51
    assert resumed == train_line(tmp_path / "whole", ignore) == pytest.approx(3, abs=0.1)


def test_padding_changes_no_result():
    layer, values = BiLSTM(4, 6), torch.randn(1, 7, 4)
    padded = layer(values, torch.arange(7)[None] < 3)
    assert torch.allclose(padded[:, :3], layer(values[:, :3], torch.ones(1, 3) > 0), atol=1e-6)
