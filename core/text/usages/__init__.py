"""What a comma is for, told from the phrases around it and their dependencies."""

from core.text.syntax import Tree
from core.text.usages import english, japanese
from core.text.usages.reasons import Reason


def reason_for(tree: Tree, offset: int, *, is_wanted: bool) -> Reason:
    """The tree is of the sentence as it would be: with the comma at this offset, or without."""
    if not tree.words or not tree.words[0].end <= offset <= tree.words[-1].start:
        return Reason("pause" if is_wanted else "no pause")
    if tree.lang == "ja":
        return (japanese.why_add if is_wanted else japanese.why_remove)(tree, offset)
    return (english.why_add if is_wanted else english.why_remove)(tree, offset)
