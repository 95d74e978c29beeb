import ast
import string

import pytest
from PySide6.QtCore import QTranslator

from resources import RESOURCES

ROOT = RESOURCES.parent
SPEAKERS = {"tr", "message", "phrase", "FusenError", "NeedsDownload", "NoTranslator", "Protected"}


def templates():
    """Every string that can reach the window. The command line speaks English only."""
    paths = [*ROOT.glob("gui/**/*.py"), *ROOT.glob("core/**/*.py")]
    return sorted(
        {
            node.args[0].value
            for path in paths
            if path.parent.name != "cli"
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in SPEAKERS
            if node.args and isinstance(node.args[0], ast.Constant)
        }
    )


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name}


@pytest.fixture
def japanese(qapp):
    translator = QTranslator()
    assert translator.load(str(RESOURCES / "translations/ja.qm"))
    return lambda text: translator.translate("", text)


def test_every_string_has_a_japanese_translation_with_the_same_placeholders(japanese):
    assert len(templates()) > 150
    assert [text for text in templates() if not japanese(text)] == []
    assert [t for t in templates() if placeholders(t) != placeholders(japanese(t))] == []


def test_the_compiled_file_matches_its_source_and_holds_nothing_unused(japanese):
    lines = (RESOURCES / "translations/ja.po").read_text(encoding="utf-8").splitlines()
    ids, texts = (
        [ast.literal_eval(line.partition(" ")[2]) for line in lines if line.startswith(key)][1:]
        for key in ("msgid ", "msgstr ")
    )
    assert sorted(ids) == templates()
    assert [japanese(each) for each in ids] == texts
