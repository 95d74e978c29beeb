"""The cache of converted models: what is there, whether it is intact, and adding to it."""

import json
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from core.errors import FusenError, Progress, Report, message
from core.files import cache_folder, digest
from core.runtime.catalogue import WEIGHTS, Kind, Pretrained

# Written last, so a folder without it is an installation that was cut short.
_CHECKSUMS = "checksums.json"


def local_translator(folder: Path) -> Pretrained:
    """The Marian or T5 model in a folder, as transformers saves one."""
    for kind in (Kind.MARIAN, Kind.T5):
        model = Pretrained(str(folder.resolve()), kind)
        missing = [name for name in model.files if not (folder / name).is_file()]
        if not missing:
            return model
        if missing == [WEIGHTS]:
            raise FusenError(
                "{folder} has no model.safetensors. Fusen reads no other kind of weights, "
                "because the older kind can run code.",
                folder=folder,
            )
    raise FusenError("{folder} does not hold a Marian or T5 translation model.", folder=folder)


def folder_of(model: Pretrained) -> Path:
    if model.is_local:
        weights = Path(model.name, WEIGHTS).stat()
        name = f"local-{digest(model.name, weights.st_size, weights.st_mtime_ns)}"
    else:
        name = model.name.replace("/", "--")
    return cache_folder() / "models" / name


def is_installed(model: Pretrained) -> bool:
    return (folder_of(model) / _CHECKSUMS).is_file()


def verify(model: Pretrained) -> bool:
    """Whether the model is installed and intact. A damaged copy is removed."""
    if not is_installed(model):
        return False
    folder = folder_of(model)
    if (folder / _CHECKSUMS).read_bytes() == _checksums(folder):
        return True
    remove(model)
    return False


def remove(model: Pretrained) -> None:
    (folder_of(model) / _CHECKSUMS).unlink(missing_ok=True)
    shutil.rmtree(folder_of(model), ignore_errors=True)


def install_first(choices: Sequence[Pretrained], report: Report) -> Pretrained:
    """Install the best of `choices` that can be had, and say so when that is not the first."""
    failure = None
    for model in choices:
        try:
            _install(model, report)
        except FusenError as error:
            failure = failure or error
            continue
        if failure:
            report(
                Progress(
                    message(
                        "{cause} Using {model} instead.", cause=failure.message, model=model.name
                    )
                )
            )
        return model
    assert failure, "there is always at least one choice"
    raise failure


def _install(model: Pretrained, report: Report) -> None:
    folder = folder_of(model)
    downloads = cache_folder() / "downloads" / folder.name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / f"{folder.name}.lock"):
            was_installed = is_installed(model)
            if verify(model):
                return
            if was_installed:
                report(
                    Progress(
                        message(
                            "{model} was damaged and must be downloaded again.", model=model.name
                        )
                    )
                )
            source = Path(model.name)
            if not model.is_local:
                from core.runtime.download import download

                download(model, downloads, report)
                source = downloads
            report(Progress(message("Preparing {model}", model=model.name)))
            from core.runtime.convert import convert

            convert(model, source, folder)
            (folder / _CHECKSUMS).write_bytes(_checksums(folder))
            shutil.rmtree(downloads, ignore_errors=True)
    except OSError as error:
        raise FusenError(
            "{model} could not be stored in {folder}: {cause}",
            model=model.name,
            folder=folder.parent,
            cause=error.strerror,
        ) from error


def _checksums(folder: Path) -> bytes:
    sums = {}
    for path in sorted(folder.rglob("*")):
        if path.name != _CHECKSUMS and not path.name.startswith(".") and path.is_file():
            name = path.relative_to(folder).as_posix()
            sums[name] = 0
            with path.open("rb") as file:
                while chunk := file.read(1 << 20):
                    sums[name] = zlib.crc32(chunk, sums[name])
    return json.dumps(sums).encode()
