"""The tools by name."""

from typing import Any

from core.errors import FusenError
from core.tools.base import Tool
from core.tools.commas import Commas
from core.tools.entities import Entities
from core.tools.labels import Labels
from core.tools.quality import Quality
from core.tools.topics import Topics
from core.tools.translate import Translate

TOOLS: dict[str, Tool[Any]] = {
    tool.name: tool for tool in (Entities(), Commas(), Translate(), Quality(), Topics(), Labels())
}


def tool_named(name: str) -> Tool[Any]:
    if name.strip().lower() not in TOOLS:
        raise FusenError(
            'There is no tool called "{name}". The tools are {tools}.',
            name=name,
            tools=", ".join(TOOLS),
        )
    return TOOLS[name.strip().lower()]
