"""The parts shared by the small networks that sit on the frozen encoder."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from core.documents import TrainedModel
from core.errors import FusenError
from core.models.units import GRAMMAR, PLACES, SYMBOLS, UnitBatch, Units, collate
from core.runtime.batches import by_length

Item = TypeVar("Item")
Result = TypeVar("Result")

ENCODER_WIDTH = 768
_INFERENCE_BATCH = 3000


class Head(nn.Module):
    """A network built from a JSON config, so that it is kept as config and safetensors."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.config = config

    @classmethod
    def load(cls, trained: TrainedModel) -> Self:
        try:
            head = cls(trained.config)
            head.load_state_dict(safetensors.torch.load(trained.weights))
        except (KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise FusenError("The model is damaged, or was trained for another tool.") from error
        return head.eval()

    def save(self) -> TrainedModel:
        halved = {name: tensor.half() for name, tensor in self.state_dict().items()}
        return TrainedModel(self.config, safetensors.torch.save(halved))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def in_batches(
    items: Sequence[Item], lengths: Sequence[int], infer: Callable[[list[Item]], Iterable[Result]]
) -> list[Result]:
    """Run inference on batches of like length, and give the results in the items' order."""
    results: dict[int, Result] = {}
    with torch.inference_mode():
        for batch in by_length(lengths, _INFERENCE_BATCH):
            results.update(zip(batch, infer([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]


class Dropout(nn.Module):
    """Dropout that deals out a few masks among the units; drawing one each is slow on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        masks = nn.functional.dropout(values.new_ones(97, values.shape[-1]), self.rate)
        return values * masks[torch.randint(97, values.shape[:-1], device=values.device)]


class UnitReader(nn.Module):
    """Standardised and projected states, beside each unit's symbol and place in its token."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int, dropout: float, symbol_width: int = 32) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(ENCODER_WIDTH))
        self.register_buffer("scale", torch.ones(ENCODER_WIDTH))
        self.dropout = Dropout(dropout)
        self.project = nn.Linear(ENCODER_WIDTH, width - symbol_width)
        self.symbols = nn.Embedding(SYMBOLS, symbol_width)
        self.places = nn.Embedding(PLACES, symbol_width)
        # Small, so that a character never seen in training adds next to nothing.
        nn.init.normal_(self.symbols.weight, std=0.05)

    def measure(self, texts: Sequence[Units]) -> None:
        """A few of the encoder's dimensions are 40 times the rest, and would drown them."""
        batch = collate(texts[:: len(texts) // 300 + 1], torch.device("cpu"))
        deviation, self.mean = torch.std_mean(batch.states[batch.mask], dim=0, correction=0)
        self.scale = 1 / deviation.clamp(min=0.05)

    def standardise(self, batch: UnitBatch) -> Tensor:
        return (batch.states - self.mean) * self.scale

    def forward(self, batch: UnitBatch) -> Tensor:
        states = self.project(self.dropout(self.standardise(batch)))
        symbols = self.symbols(batch.symbols) + self.places(batch.places)
        return torch.cat([nn.functional.gelu(states), symbols.to(states.dtype)], dim=-1)


class BiLSTM(nn.Module):
    """Reverses each text by hand: padding then changes no result, and packing's cost is saved."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, width // 2, batch_first=True)
        self.backward = nn.LSTM(inputs, width // 2, batch_first=True)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        count, longest = mask.shape
        steps = torch.arange(longest, device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        order = (mirror + longest * torch.arange(count, device=mask.device)[:, None]).flatten()

        def reverse(sequence: Tensor) -> Tensor:
            return sequence.flatten(0, 1).index_select(0, order).view(count, longest, -1)

        return torch.cat([self.onward(values)[0], reverse(self.backward(reverse(values))[0])], -1)


class _GrammarReader(nn.Module):
    def __init__(self, width: int, kind_width: int = 48) -> None:
        super().__init__()
        self.kinds = nn.Embedding(GRAMMAR, kind_width)
        self.project = nn.Linear(kind_width, width, bias=False)
        nn.init.normal_(self.kinds.weight, std=0.3)

    def forward(self, grammar: Tensor) -> Tensor:
        projected: Tensor = self.project(self.kinds(grammar).sum(-2))
        return projected


class Tagger(nn.Module):
    """Two residual BiLSTM layers, and `outputs` scores for each unit."""

    def __init__(self, config: dict[str, Any], outputs: int, dropout: float) -> None:
        super().__init__()
        width = config["width"]
        self.reader = UnitReader(width, dropout)
        # Heads that projects keep from before 0.3 have none.
        self.grammar = _GrammarReader(width) if config.get("grammar") else None
        self.layers = nn.ModuleList(BiLSTM(width, width) for _ in range(2))
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(width, outputs)

    def hidden(self, batch: UnitBatch) -> Tensor:
        hidden: Tensor = self.reader(batch)
        if self.grammar:
            hidden = hidden + self.grammar(batch.grammar)
        for layer in self.layers:
            hidden = hidden + layer(self.dropout(hidden), batch.mask)
        return self.dropout.forward(hidden)

    def forward(self, batch: UnitBatch) -> Tensor:
        scores: Tensor = self.output(self.hidden(batch))
        return scores.float()
