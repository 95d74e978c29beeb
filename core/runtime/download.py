"""Fetch a model's files from the hub, continuing where an earlier try stopped.

Only the model's name goes out. The hub client starts a file afresh in each process,
which is why the transfer itself is done here.
"""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from core.errors import FusenError, Progress, Report, message
from core.runtime.catalogue import Pretrained

_TIMEOUT = 15  # seconds
_CHUNK = 1 << 20
_SHA256_LENGTH = 64

# Or the client would tell the hub what is installed here and what program started it.
constants.HF_HUB_DISABLE_TELEMETRY = True


@dataclass(frozen=True)
class _RemoteFile:
    name: str
    url: str
    size: int
    etag: str

    @property
    def part_name(self) -> str:
        """Carries the version, so that the rest of another version is never appended."""
        return f"{hashlib.sha256(self.etag.encode()).hexdigest()[:16]}-{self.name}.part"


def download(model: Pretrained, folder: Path, report: Report) -> None:
    try:
        files = _list_files(model)
        total = sum(file.size for file in files)
        title = message("Downloading {model} ({size} MB)", model=model.name, size=total // 10**6)
        report(Progress(title))
        folder.mkdir(parents=True, exist_ok=True)
        parts = [folder / file.part_name for file in files]

        def advance() -> None:
            report(Progress(title, sum(p.stat().st_size for p in parts if p.exists()), total))

        for file, part in zip(files, parts, strict=True):
            _fetch(file, part, advance)
        for file, part in zip(files, parts, strict=True):
            part.replace(folder / file.name)
    except HfHubHTTPError as error:
        raise FusenError(
            "The model hub would not send {model} (error {code}).",
            model=model.name,
            code=error.response.status_code,
        ) from error
    except (httpx.HTTPError, ConnectionError) as error:
        raise FusenError(
            "{model} could not be downloaded. Check the internet connection and try again; "
            "the download continues where it stopped.",
            model=model.name,
        ) from error


def _list_files(model: Pretrained) -> list[_RemoteFile]:
    endpoint = os.environ.get("HF_ENDPOINT")

    def describe(revision: str) -> list[_RemoteFile]:
        files = []
        for name in model.files:
            url = hf_hub_url(model.name, name, revision=revision, endpoint=endpoint)
            about = get_hf_file_metadata(url, token=False, timeout=_TIMEOUT, endpoint=endpoint)
            files.append(_RemoteFile(name, url, about.size or 0, about.etag or ""))
        return files

    try:
        return describe(model.revision)
    except RemoteEntryNotFoundError:
        # Older models keep pickled weights, and the hub's own bot offers a safe copy.
        offers = HfApi(endpoint, token=False).get_repo_discussions(
            model.name, author="SFconvertbot", discussion_type="pull_request"
        )
        for offer in offers:
            if offer.git_reference:
                return describe(offer.git_reference)
        raise


def _fetch(file: _RemoteFile, part: Path, advance: Callable[[], None]) -> None:
    part.touch()
    if part.stat().st_size < file.size:
        headers = {"Range": f"bytes={part.stat().st_size}-", "Accept-Encoding": "identity"}
        with get_session().stream(
            "GET", file.url, headers=headers, timeout=_TIMEOUT, follow_redirects=True
        ) as response:
            response.raise_for_status()
            resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
            with part.open("ab" if resumed else "wb") as output:
                for chunk in response.iter_bytes(_CHUNK):
                    output.write(chunk)
                    advance()
    if not _is_intact(part, file):
        part.unlink()
        raise FusenError("The download of {file} arrived damaged. Try again.", file=file.name)


def _is_intact(path: Path, file: _RemoteFile) -> bool:
    if len(file.etag) != _SHA256_LENGTH:
        return path.stat().st_size == file.size
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.etag
