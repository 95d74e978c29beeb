"""Models, amounts and times in plain words."""

from datetime import datetime
from math import ceil
from typing import Any

from core.tools.base import Tool
from core.tools.material import Amount
from core.tools.shelf import Entry, Origin
from core.tools.syllabus import syllabus_of
from gui.language import tr, translated

BETWEEN = " · "
_LONGEST = 40  # characters of a source in a title


def tool_title(tool: Tool[Any]) -> str:
    return translated(syllabus_of(tool).title)


def title_of(entry: Entry | None) -> str:
    if entry is None:
        return tr("None yet")
    if entry.method is None:
        return tr("Learned as you annotate")
    kind = translated(entry.method.title)
    if entry.origin is Origin.BUILT_IN:
        return tr("{kind} (built in)", kind=kind)
    if entry.origin is Origin.FOLDER and entry.path:
        return tr("{kind} (from the folder {folder})", kind=kind, folder=entry.path.name)
    if source := str(history(entry).get("source") or ""):
        source = source if len(source) <= _LONGEST else source[: _LONGEST - 1] + "…"
        return tr("{kind} (trained on {source})", kind=kind, source=source)
    return tr("{kind} (trained by you)", kind=kind)


def about(entry: Entry) -> str:
    if entry.method is None:
        return tr("Learns again after each change that you make in Annotate.")
    if entry.origin is Origin.BUILT_IN:
        return translated(entry.method.explanation)
    facts, score = history(entry), held_back_score(entry)
    parts = [
        date_of(entry),
        tr("Texts: {count:,}", count=facts["texts"]) if isinstance(facts.get("texts"), int) else "",
        "" if score is None else tr("{score:.0%} on held-back text", score=score),
    ]
    return BETWEEN.join(filter(None, parts))


def history(entry: Entry) -> dict[str, Any]:
    """A folder's config can hold anything."""
    facts = entry.config.get("trained")
    return facts if isinstance(facts, dict) else {}


def held_back_score(entry: Entry) -> float | None:
    scores = history(entry).get("scores")
    score = scores.get("f1") if isinstance(scores, dict) else None
    return score if isinstance(score, int | float) else None


def date_of(entry: Entry) -> str:
    try:
        return f"{datetime.fromisoformat(history(entry)['date']).astimezone():%Y-%m-%d %H:%M}"
    except (KeyError, TypeError, ValueError):
        return ""


def amount_of(tool: Tool[Any], amount: Amount) -> str:
    return BETWEEN.join(
        (
            tr("Texts: {count:,}", count=amount.texts),
            tr("Characters: {count:,}", count=amount.characters),
            tr(
                "{name}: {count:,}",
                name=translated(syllabus_of(tool).counted),
                count=amount.answers,
            ),
        )
    )


def caveats(amount: Amount) -> str:
    lines = []
    if amount.is_sample:
        lines.append(tr("That is a sample, since there is more than is needed."))
    if amount.unfinished:
        lines.append(tr("Of these texts, unfinished: {count:,}.", count=amount.unfinished))
    if amount.unreadable:
        lines.append(
            tr("Unreadable files or records left out: {count:,}.", count=amount.unreadable)
        )
    return " ".join(lines)


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return tr("Working out how long this takes…")
    if seconds < 60:
        return tr("Less than a minute left in this step")
    if seconds < 2 * 3600:
        return tr("About {count} minutes left in this step", count=max(ceil(seconds / 60), 2))
    return tr("About {count} hours left in this step", count=round(seconds / 3600))
