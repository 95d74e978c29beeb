"""Import, export and search as whole commands, and what a killed process leaves."""

import statistics
import tempfile
from pathlib import Path

from core.formats import write_file
from tests.benchmarks import label_studio
from tests.benchmarks.corpora.large import command, short_documents
from tests.support.crashing import kill_repeatedly

KILLS = 200


def measure(data):
    with tempfile.TemporaryDirectory() as folder:
        source, project = Path(folder, "in.jsonl"), Path(folder, "p.fusen")
        theirs = label_studio.import_and_export(list(short_documents(data, 20_000)), Path(folder))
        peers = dict(zip([("import", 20_000), ("export", 20_000)], theirs, strict=True))
        for count, repeats in ((20_000, 5), (1_000_000, 1)):
            write_file(source, short_documents(data, count))
            for name, *rest in (("import", source), ("export", source), ("search", "東京")):
                runs = []
                for _ in range(repeats):
                    if name == "import":
                        project.unlink(missing_ok=True)
                    runs.append(command(name, project, *rest))
                seconds, memory = zip(*runs, strict=True)
                ours, peer = statistics.median(seconds), peers.get((name, count))
                yield {
                    "command": f"`fusen {name}`",
                    "texts": f"{count:,}",
                    "seconds": f"{ours:.2f}",
                    "peak memory": f"{max(memory):.0f} MB",
                    "Label Studio's seconds": f"{peer:.1f}" if peer else "",
                    "speed": f"{peer / ours:.0f}×" if peer else "",
                }
        acknowledged, lost, damaged = kill_repeatedly(Path(folder, "killed.fusen"), KILLS)
        print(
            f"\n{KILLS} kills: {acknowledged:,} marks acknowledged, {lost} lost, {damaged} damaged"
        )
