"""What a project knows about itself: its scheme, and whose share it is."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import msgspec
from sqlalchemy import Connection, Text, bindparam, case, cast, select, update

from core.errors import FusenError
from core.scheme import Scheme, renaming
from core.store.schema import models, ranking, settings, suggestions

Value = TypeVar("Value")

SCHEME, SHARE = "scheme", "share"
_SETTING = select(cast(settings.c.value, Text)).where(settings.c.name == bindparam("name"))


@dataclass(frozen=True)
class Share:
    uid: str
    annotator: str
    has_suggestions: bool


def read_setting(connection: Connection, name: str, kind: type[Value]) -> Value | None:
    stored = connection.scalar(_SETTING, {"name": name})
    try:
        return _decode(stored, kind) if stored else None  # type: ignore[arg-type]
    except msgspec.MsgspecError as error:
        raise FusenError("The project's settings are damaged. Restore a backup.") from error


@lru_cache(maxsize=8)
def _decode(stored: str, kind: type[Value]) -> Value:
    return msgspec.json.decode(stored, type=kind)


def read_scheme(connection: Connection) -> Scheme:
    return read_setting(connection, SCHEME, Scheme) or Scheme()


def follow_renaming(connection: Connection, old: Scheme, new: Scheme) -> None:
    """What tools found is outside the history, so it is renamed whenever the scheme changes."""
    names = renaming(old, new)
    for layer in old.layers:
        heirs = ((each.name, names.labels[layer.name, each.name]) for each in layer.labels)
        if renamed := {name: heir for name, heir in heirs if heir not in (None, name)}:
            label = suggestions.c.label
            own = update(suggestions).where(suggestions.c.layer == layer.name, label.in_(renamed))
            connection.execute(own.values(label=case(renamed, value=label)))
    if renamed := {name: heir for name, heir in names.layers.items() if heir not in (None, name)}:
        for column in (suggestions.c.layer, ranking.c.layer, models.c.tool):
            own = update(column.table).prefix_with("OR REPLACE").where(column.in_(renamed))
            connection.execute(own.values({column: case(renamed, value=column)}))
