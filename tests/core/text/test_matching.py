from core.scheme import Label, Layer
from core.text.matching import by_rules


def test_word_lists_and_patterns_suggest_whole_words_and_the_longest():
    place = Label("LOC", words=("京都", "new york", "York", "犬"))
    layer = Layer("x", labels=(place, Label("YEAR", patterns=(r"\d{4}",))))
    text = "東京都と京都。ＮＥＷ ＹＯＲＫ, Yorkshire, 1999年の犬"
    found = sorted(by_rules(layer, text, 0, 1), key=lambda mark: mark.span)
    assert [(mark.start, text[slice(*mark.span)], mark.label) for mark in found] == [
        (4, "京都", "LOC"),
        (7, "ＮＥＷ ＹＯＲＫ", "LOC"),
        (28, "1999", "YEAR"),
        (34, "犬", "LOC"),
    ]
