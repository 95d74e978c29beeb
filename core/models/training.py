"""The one training loop, for every torch model: seeded, resumable, and stopping when it should."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from core.documents import TrainedModel
from core.errors import Report, Trained, message
from core.files import digest, replacing
from core.runtime.batches import by_length

Example = TypeVar("Example")

_PATIENCE = 3  # rounds without a better score
_FEWEST_STEPS_A_ROUND = 25  # a small corpus is gone through several times
_FEWEST_BATCHES = 12


@dataclass(frozen=True)
class Run:
    """One training job. Raising from `report` cancels it; `work` lets it resume."""

    work: Path
    report: Report
    epochs: int
    seed: int = 0
    base: TrainedModel | None = None  # a model of the same kind, to start from


def fit(
    model: nn.Module,
    examples: Sequence[Example],
    lengths: Sequence[int],
    *,
    loss: Callable[[list[Example]], Tensor],
    validate: Callable[[], float],
    run: Run,
    batch_size: int = 2000,
    learning_rate: float = 2e-3,
) -> None:
    """Train in place, ending on the averaged weights that scored best on `validate`."""
    torch.manual_seed(run.seed)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model.to(device)
    budget = min(batch_size, sum(lengths) // _FEWEST_BATCHES + 1)
    steps = max(len(by_length(lengths, budget)), _FEWEST_STEPS_A_ROUND)
    total = steps * run.epochs
    optimizer = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=0.05, fused=True)
    blend = get_ema_multi_avg_fn(1 - min(0.5, 3 / steps))  # type: ignore[no-untyped-call]
    average = AveragedModel(model, multi_avg_fn=blend)
    scores: list[float] = []
    best = _weights(model)

    checkpoint = (
        run.work / f"checkpoint-{digest(model, lengths, run.epochs, run.seed, not run.base)}.pt"
    )
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        average.load_state_dict(saved["average"])
        optimizer.load_state_dict(saved["optimizer"])
        scores, best = saved["scores"], saved["best"]

    while len(scores) < run.epochs and not _has_stalled(scores):
        epoch = len(scores)
        torch.manual_seed(run.seed + epoch)
        title = message("Training, round {round} of {rounds}", round=epoch + 1, rounds=run.epochs)
        model.train()
        batches = _shuffled_batches(lengths, budget, steps, random.Random(run.seed + epoch))
        for step, batch in enumerate(batches, epoch * steps):
            rate = learning_rate * min((step + 1) / (0.05 * total), 1 - step / total)
            optimizer.param_groups[0]["lr"] = rate
            with torch.autocast(device.type, torch.bfloat16, enabled=_is_fast_in_bfloat16(device)):
                value = loss([examples[index] for index in batch])
            optimizer.zero_grad()
            value.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            average.update_parameters(model)
            run.report(Trained(title, step + 1, total, (step + 1) / steps, loss=value.item()))

        live = _weights(model)
        model.load_state_dict(average.module.state_dict())
        model.eval()
        scores.append(validate())
        if scores[-1] == max(scores):
            best = _weights(model)
        model.load_state_dict(live)
        state = {"model": live, "average": average.state_dict(), "best": best, "scores": scores}
        run.work.mkdir(parents=True, exist_ok=True)
        with replacing(checkpoint) as draft:
            torch.save({**state, "optimizer": optimizer.state_dict()}, draft)
        scored = message("Round {round} scored {score:.4f}", round=epoch + 1, score=scores[-1])
        run.report(Trained(scored, rounds=epoch + 1, score=scores[-1]))

    model.load_state_dict(best)
    model.cpu().eval()


def _weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: tensor.detach().clone() for name, tensor in model.state_dict().items()}


def _has_stalled(scores: list[float]) -> bool:
    return len(scores) > _PATIENCE and max(scores[-_PATIENCE:]) < max(scores)


def _shuffled_batches(
    lengths: Sequence[int], budget: int, count: int, rng: random.Random
) -> list[list[int]]:
    batches: list[list[int]] = []
    while len(batches) < count:
        # Jitter, so that a batch holds other examples each time.
        fresh = by_length([round(length * rng.uniform(0.9, 1.1)) for length in lengths], budget)
        rng.shuffle(fresh)
        batches += fresh
    return batches[:count]


def _is_fast_in_bfloat16(device: torch.device) -> bool:
    if device.type == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported()
