"""A tool's state in words."""

from core.errors import Message
from core.tools.live import Trouble
from core.tools.trying import SMALL
from gui.context import Context
from gui.language import say, tr


def explain(context: Context, *tools: str) -> str:
    """Why these tools' results are missing or partial; nothing when all is well."""
    states = [context.analyser.states[tool] for tool in tools]
    lines = [_cause(context, trouble) for state in states for trouble in state.troubles]
    lines += [_remark(remark) for state in states for remark in state.remarks]
    lines += [say(state.wait) for state in states if state.wait]
    return " ".join(dict.fromkeys(filter(None, lines)))


def _remark(remark: Message) -> str:
    """The card names a stand-in, and the banner offers better. Only a damaged model is news."""
    cause = remark.values.get("cause")
    if remark.values.get("model") in SMALL.values() and isinstance(cause, Message):
        return say(cause) if "model" in cause.values else ""
    return say(remark)


def _cause(context: Context, trouble: Trouble) -> str:
    if trouble.download in context.downloads.queue:
        return tr("This will appear when its model has been downloaded.")
    if trouble.download in context.downloads.failures:
        return tr("The model for this could not be downloaded.")
    return say(trouble.message)
