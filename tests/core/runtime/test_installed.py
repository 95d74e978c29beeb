import shutil

import pytest

from core.errors import FusenError, ignore
from core.runtime import installed
from core.runtime.catalogue import TRANSLATORS, WEIGHTS
from core.runtime.translator import Translator
from core.tools.engine import Engine, NeedsDownload
from tests.support.marian import PAIRS

BEST, SECOND = TRANSLATORS["ja", "en"]


@pytest.fixture
def hub(hub, marian, empty_cache):
    hub.folders[BEST.name] = marian
    return hub


def translations(model):
    translator = Translator(model, installed.folder_of(model))
    return dict(zip(PAIRS, translator.translate([*PAIRS], "Japanese", "English"), strict=True))


def test_a_marian_model_is_downloaded_once_with_progress_and_translates(hub, empty_cache):
    reports = []
    assert translations(installed.install_first([BEST], reports.append)) == PAIRS
    assert any(each.done == each.total > 0 for each in reports)
    assert not any((empty_cache / "downloads").iterdir())
    for _, path, headers in hub.requests:  # Nothing but the model's name goes out.
        assert path.startswith(f"/{BEST.name}/")
        assert "torch" not in str(headers)
    hub.requests.clear()
    installed.install_first([BEST], ignore)
    assert hub.requests == []


def test_a_download_cut_short_continues_where_it_stopped(hub, monkeypatch):
    monkeypatch.setattr("core.runtime.download._CHUNK", 1000)
    hub.cuts_weights_after = 30_000
    with pytest.raises(FusenError, match="continues where it stopped"):
        installed.install_first([BEST], ignore)
    assert not installed.is_installed(BEST)
    hub.cuts_weights_after = None
    hub.requests.clear()
    assert translations(installed.install_first([BEST], ignore)) == PAIRS
    assert [h["Range"] for method, _, h in hub.requests if method == "GET"] == ["bytes=30000-"]


def test_a_download_that_arrives_damaged_is_not_kept(hub):
    hub.spoils_weights = True
    with pytest.raises(FusenError, match="arrived damaged"):
        installed.install_first([BEST], ignore)
    hub.spoils_weights = False
    assert translations(installed.install_first([BEST], ignore)) == PAIRS


def test_no_network(hub):
    hub.is_offline = True
    with pytest.raises(FusenError, match="Check the internet connection"):
        installed.install_first([BEST], ignore)


def test_the_next_best_model_is_used_and_named_when_the_best_is_refused(hub):
    hub.folders = {SECOND.name: hub.folders[BEST.name]}
    reports = []
    assert installed.install_first([BEST, SECOND], reports.append) == SECOND
    assert str(reports[-1].message).endswith(f"(error 403). Using {SECOND.name} instead.")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        lambda path: path.write_bytes(path.read_bytes()[:-100] + b"\xff" * 100),
    ],
)
def test_a_damaged_cache_is_noticed_and_mended(hub, damage):
    damage(installed.folder_of(installed.install_first([BEST], ignore)) / "model.bin")
    with pytest.raises(NeedsDownload, match="was damaged"):
        Engine().obtain([BEST])
    assert translations(Engine(may_download=True).obtain([BEST])) == PAIRS


def test_a_local_folder_works_with_no_network(hub, marian):
    assert translations(Engine().obtain([installed.local_translator(marian)])) == PAIRS
    assert hub.requests == []


def test_pickled_or_broken_weights_are_refused(empty_cache, marian, tmp_path):
    folder = shutil.copytree(marian, tmp_path / "other")
    (folder / WEIGHTS).rename(folder / "pytorch_model.bin")
    with pytest.raises(FusenError, match="can run code"):
        installed.local_translator(folder)
    (folder / WEIGHTS).write_text("not weights")
    with pytest.raises(FusenError, match="could not be prepared"):
        Engine().obtain([installed.local_translator(folder)])
