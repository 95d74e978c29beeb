"""A model-written house style that no one else has: a comma after "saw"."""

_WHO = ("We", "They", "You", "I")
_WHAT = ("birds", "ships", "trees", "clouds", "towns", "boats", "cats", "hills", "cars", "dogs")

HOUSE_STYLE = "\n".join(
    " ".join(f"{who} saw, some {what} there." for who in _WHO) for what in _WHAT
)
NEW_IN_HOUSE_STYLE = "We saw, some horses there."
