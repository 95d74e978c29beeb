"""The reasons in plain words, each under one of the usages of Murata, Ohno and Matsubara (2010).

English adds "aside", and every comma that is one too many is "extra".
"""

from typing import Any, NamedTuple

from core.documents import Mark
from core.errors import Message, phrase

_REASONS = {
    "clause": {
        "clause ends": phrase("“{first}” is a clause that ends here."),
        "clause starts": phrase("“{first}” is a new clause that starts here."),
        "source": phrase("“{first}” names the source, and what it reports starts here."),
        "speech": phrase("It parts what is said from the words that report it."),
    },
    "dependency": {
        "goes further": phrase(
            "“{first}” goes with “{second}” further on, and not with the next words."
        ),
        "goes back": phrase(
            "“{first}” goes with “{second}” further back, and not with the words just before."
        ),
    },
    "misreading": {
        "run together": phrase("Without it, “{first}” and “{second}” could be read as one."),
    },
    "subject": {"subject ends": phrase("“{first}” is the subject or topic, and it ends here.")},
    "opening": {
        "opens": phrase("“{first}” opens the sentence, and is set off from the rest."),
        "links": phrase("“{first}” leads into what follows, and is set off from it."),
    },
    "parallel": {"items": phrase("“{first}” and “{second}” are separate items in a series.")},
    "time": {
        "when": phrase("“{first}” says when, and is set off from what happened."),
        "date": phrase("It sets off the parts of a date."),
    },
    "emphasis": {
        "stress": phrase("A pause here gives weight to “{first}”."),
        "contrast": phrase("“{first}” makes a contrast, which a pause brings out."),
    },
    "aside": {
        "aside starts": phrase("“{first}” is added information that starts here."),
        "aside ends": phrase("“{first}” is added information that ends here."),
    },
    "other": {"pause": phrase("Edited text usually pauses here.")},
    "extra": {
        "one phrase": phrase("“{first}” is one phrase, and the comma splits it."),
        "next door": phrase("“{first}” leads straight into “{second}”, with no need to pause."),
        "own verb": phrase("The comma cuts the subject “{first}” off from its verb."),
        "only two": phrase("“{first}” and “{second}” are already joined, and need no comma."),
        "needed": phrase("“{first}” completes what comes before, so it is not set off."),
        "clear": phrase("It is clear without a comma that “{first}” goes with “{second}”."),
        "no pause": phrase("Edited text rarely pauses here."),
    },
}
USAGES = tuple(_REASONS)
_RULES = {rule: (usage, text) for usage, own in _REASONS.items() for rule, text in own.items()}


class Reason(NamedTuple):
    rule: str
    first: str = ""  # words of the sentence, for the rule's text to name
    second: str = ""

    @property
    def usage(self) -> str:
        return _RULES[self.rule][0]

    @property
    def message(self) -> Message:
        return Message(_RULES[self.rule][1], {"first": self.first, "second": self.second})

    @property
    def details(self) -> dict[str, Any]:
        """For a mark: the sentence in English, and its parts, for the window to translate."""
        return {"reason": str(self.message), "why": [each for each in self if each]}


def reason_of(mark: Mark) -> Reason | None:
    """An imported file can hold anything under that name."""
    parts = mark.details.get("why")
    if isinstance(parts, list) and parts and str(parts[0]) in _RULES:
        return Reason(*map(str, parts[:3]))
    return None
