"""Fusen's entry point: the window, or a command if one is named."""

import gc
import sys
from pathlib import Path

_COMMANDS = "tools run train evaluate import export search split merge agreement"


def main() -> int:
    # Modules and marks come by the thousand and form few cycles, so looking often is waste.
    gc.set_threshold(50_000)
    arguments = sys.argv[1:]
    if not arguments or (len(arguments) == 1 and _names_a_file(arguments[0])):
        from gui.application import main as open_window

        return open_window(Path(arguments[0]) if arguments else None)

    from core.cli import main as run_command

    status = run_command(arguments)
    gc.freeze()  # or Python would look through everything once more as it exits
    return status


def _names_a_file(argument: str) -> bool:
    is_file = Path(argument).is_file() or argument.lower().endswith(".fusen")
    return is_file and argument not in _COMMANDS.split()


if __name__ == "__main__":
    sys.exit(main())
