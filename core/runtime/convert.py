"""Turn a transformers checkpoint into an int8 CTranslate2 model."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import transformers
from ctranslate2.converters import TransformersConverter

from core.errors import FusenError
from core.runtime.catalogue import Pretrained


class _Converter(TransformersConverter):  # type: ignore[misc]
    def __init__(self, source: Path, layers: int | None) -> None:
        super().__init__(str(source))
        self._layers = layers

    def load_model(self, model_class: Any, source: str, **options: Any) -> Any:
        if self._layers:
            options["config"].num_hidden_layers = self._layers
        # Pickled weights can run code, so they are never read.
        return model_class.from_pretrained(source, use_safetensors=True, **options)


def convert(model: Pretrained, source: Path, target: Path) -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        for depth in model.depths or (None,):
            folder = target / str(depth or "")
            with warnings.catch_warnings(action="ignore"):  # They advise programmers, not users.
                _Converter(source, depth).convert(str(folder), quantization="int8", force=True)
    except Exception as error:  # A stranger's checkpoint can fail in any library's own way.
        raise FusenError(
            "{model} could not be prepared: {cause}",
            model=model.name,
            cause=str(error).partition("\n")[0],
        ) from error
    for name in model.files:
        if name.endswith((".model", ".spm")):
            shutil.copyfile(source / name, target / name)
