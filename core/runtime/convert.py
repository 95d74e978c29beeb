"""Turn a transformers checkpoint into an int8 CTranslate2 model."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from ctranslate2.converters import TransformersConverter
from ctranslate2.specs.model_spec import NumpyVariable, Variable, visit_spec

from core.errors import FusenError
from core.runtime.catalogue import Pretrained

# Most x86 processors add pairs of 8-bit products in 16 bits, which overflows and garbles the
# result. With weights of 7 bits it cannot, so every processor computes the same.
_LARGEST_WEIGHT = 63


class _Converter(TransformersConverter):  # type: ignore[misc]
    def __init__(self, source: Path, layers: int | None) -> None:
        super().__init__(str(source))
        self._layers = layers

    def load_model(self, model_class: Any, source: str, **options: Any) -> Any:
        if self._layers:
            options["config"].num_hidden_layers = self._layers
        # Pickled weights can run code, so they are never read.
        return model_class.from_pretrained(source, use_safetensors=True, **options)

    def write(self, folder: Path) -> None:
        spec = self._load()
        spec.validate()
        spec.optimize()
        visit_spec(spec, _quantise)
        folder.mkdir(parents=True, exist_ok=True)
        spec.save(str(folder))


def _quantise(layer: object, path: str, value: object) -> None:
    name = path.rpartition("/")[2]
    if isinstance(value, Variable) and hasattr(layer, f"{name}_scale"):
        weights = value.to("float32").numpy()
        scale = _LARGEST_WEIGHT / np.abs(weights).max(axis=1).clip(min=1e-9)
        weights *= scale[:, None]
        setattr(layer, name, NumpyVariable(np.rint(weights, out=weights).astype(np.int8)))
        setattr(layer, f"{name}_scale", NumpyVariable(scale))


def convert(model: Pretrained, source: Path, target: Path) -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        for depth in model.depths or (None,):
            with warnings.catch_warnings(action="ignore"):  # They advise programmers, not users.
                _Converter(source, depth).write(target / str(depth or ""))
    except Exception as error:  # A stranger's checkpoint can fail in any library's own way.
        raise FusenError(
            "{model} could not be prepared: {cause}",
            model=model.name,
            cause=str(error).partition("\n")[0],
        ) from error
    for name in model.files:
        if name.endswith((".model", ".spm")):
            shutil.copyfile(source / name, target / name)
