"""The command line. Results go to standard output, and everything else to standard error."""

import io
import os
import sys
from collections.abc import Sequence

from core.cli.arguments import parse
from core.cli.console import Console
from core.errors import FusenError

_INTERRUPTED = 130


def main(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    console = Console()
    try:
        given = parse(arguments)
        given.command(given, console)
        sys.stdout.flush()
    except FusenError as error:
        console.fail(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return int(console.has_failed)
