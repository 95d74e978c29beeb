import json

import pytest

from core.cli import main


@pytest.fixture
def fusen(capsys, tmp_path, monkeypatch, cache, hub):
    """Run a command in a folder of its own. Gives the records printed, or else the failure."""
    monkeypatch.chdir(tmp_path)

    def fusen(line, *, fails=False):
        status = main(line.split())
        printed = capsys.readouterr()
        assert status == fails, printed.err
        fusen.said = printed.err
        return [json.loads(each) for each in printed.out.splitlines()]

    return fusen
