"""Phrases, dependencies and reasons, on model-written sentences."""

import pytest
from hypothesis import given, settings

from core.documents import Mark
from core.models.bunsetsu import parser
from core.models.explaining import as_changed, trees
from core.text.english import grouped
from core.text.syntax import ROOT
from core.text.usages import reason_for
from core.text.usages.reasons import USAGES, Reason, reason_of
from tests.support.texts import texts


def links(tree):
    names = [tree.text[slice(*tree.span(number))] for number in range(len(tree.phrases))]
    heads = (each.head for each in tree.phrases)
    return {name: names[head] for name, head in zip(names, heads, strict=True) if head != ROOT}


@pytest.mark.parametrize("comma", ["", "、", "，"])
def test_japanese_parses_alike_with_commas_and_without(comma):
    (tree,) = parser().parse([f"雨が降ったので{comma}東京の試合(決勝)は中止になった。"])
    assert links(tree) == {
        "雨が": "降ったので",
        "降ったので": "なった。",
        "東京の": "試合(決勝)は",
        "試合(決勝)は": "なった。",
        "中止に": "なった。",
    }


@pytest.mark.parametrize("comma", ["", ","])
def test_english_parses_alike_with_commas_and_without(comma):
    (tree,) = trees([f"When the rain stopped{comma} we walked to the old town."], "en")
    found = links(grouped(tree, 21))
    assert found["stopped"] == found["we"] == found["to the old town."] == "walked"


@settings(max_examples=40)
@given(texts())
def test_any_text_makes_a_tree_and_has_a_reason_at_every_offset(text):
    for lang in ("ja", "en"):
        (tree,) = trees([text], lang)
        for each in (tree, grouped(tree, 3)) if lang == "en" else (tree,):
            assert [n for phrase in each.phrases for n in phrase.words] == [*range(len(each.words))]
            assert all(len(each.ancestry(n)) <= len(each.phrases) for n in range(len(each.phrases)))
        for offset in range(len(text) + 1):
            assert reason_for(tree, offset, is_wanted=True).usage != "extra"
            assert reason_for(tree, offset, is_wanted=False).usage == "extra"


ADDED = [
    ("雨が降ったので|試合は中止になった。", "clause", "雨が降ったので"),
    ("新聞によると|試合は中止になった。", "clause", "新聞によると"),
    ("駅の近くの店で|赤い花の絵を買った。", "dependency", "買った"),
    ("ここでは靴を脱いで板の間から|はだしの人が入る。", "dependency", "入る"),
    ("彼女はとても|きれいだ。", "opening", "とても"),
    ("彼はその町から|でたことがない。", "misreading", "町から"),
    ("山の上の古い寺は|今も人気がある。", "subject", "山の上の古い寺は"),
    ("しかし|結果は出なかった。", "opening", "しかし"),
    ("これに対し|野党は反発した。", "opening", "これに対し"),
    ("東京|大阪、名古屋で開かれた。", "parallel", "大阪"),
    ("3月14日|新しい衛星が打ち上げられた。", "time", "3月14日"),
    ("彼はその手紙を|燃やした。", "emphasis", "燃やした"),
    ("When the rain stopped| we went out.", "clause", "When the rain stopped"),
    ("It was late| but we kept working.", "clause", "but we kept working"),
    ("“We are ready|” she said.", "clause", "what is said"),
    ("However| the results were not clear.", "opening", "However"),
    ("In 1898| they found two elements.", "time", "In 1898"),
    ("She was born on May 4| 1990.", "time", "date"),
    ("We sell apples| pears, and figs.", "parallel", "pears"),
    ("We visited Kyoto| which was the capital.", "aside", "which was the capital"),
    ("My brother, who lives in Leeds| is a doctor.", "aside", "who lives in Leeds"),
    ("It is a privilege| not a right.", "emphasis", "not a right"),
]
REMOVED = [
    ("東京の|大学で研究が始まった。", "next door", "大学で"),
    ("図書館|は駅の前にある。", "one phrase", "図書館は"),
    ("私は|赤い花を買った。", "clear", "買った"),
    ("The results of the study| were clear.", "own verb", "The results of the study"),
    ("We sell apples| and figs.", "only two", "figs"),
    ("The results of| the study were clear.", "one phrase", "of the study"),
    ("She said| that it was true.", "needed", "that it was true"),
]


def reason(marked, *, is_wanted):
    lang, comma = ("en", ",") if " " in marked else ("ja", "、")
    (tree,) = trees([marked.replace("|", comma * is_wanted)], lang)
    return reason_for(tree, marked.index("|"), is_wanted=is_wanted)


@pytest.mark.parametrize(("marked", "usage", "words"), ADDED)
def test_a_comma_to_add_has_its_usage_and_names_the_words(marked, usage, words):
    found = reason(marked, is_wanted=True)
    assert (found.usage, words in str(found.message)) == (usage, True), found


@pytest.mark.parametrize(("marked", "rule", "words"), REMOVED)
def test_a_comma_to_remove_says_why(marked, rule, words):
    found = reason(marked, is_wanted=False)
    assert (found.rule, words in str(found.message)) == (rule, True), found


def test_every_usage_has_an_example():
    assert {usage for _, usage, _ in ADDED} == set(USAGES) - {"other", "extra"}


def test_a_change_is_parsed_among_the_likely_ones():
    changes = [
        Mark("commas", 1, 2, value="", score=0.9),
        Mark("commas", 3, 3, value="、", score=0.2),
        Mark("commas", 4, 4, value="、", score=0.3),
    ]
    assert as_changed("あ、いうえ", changes[2], changes) == ("あいう、え", 3)


def test_a_sentence_crowded_with_changes_is_parsed_once():
    changes = [Mark("commas", at, at, value="、", score=0.2) for at in range(1, 100)]
    assert len({as_changed("あ" * 100, change, changes)[0] for change in changes}) == 1


@pytest.mark.parametrize("why", [None, "items", [], ["no such rule"], [{}], 3])
def test_a_reason_from_a_file_may_be_anything(why):
    assert reason_of(Mark("commas", 0, 0, details={"why": why})) is None


def test_a_reason_survives_as_a_marks_details():
    given_reason = Reason("items", "{first}", "<b>")
    assert reason_of(Mark("commas", 0, 0, details=given_reason.details)) == given_reason
    assert given_reason.details["reason"].startswith("“{first}” and “<b>”")
