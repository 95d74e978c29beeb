"""Label Studio as a peer: a server of its own on this computer, already started and signed in."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

from core.formats import write_file
from resources import RESOURCES
from tests.benchmarks.corpora.large import LABELS

# It pins its own versions of everything, so `make benchmark` gives it an environment of its own.
PROGRAM = RESOURCES.parent / "build/label-studio/bin/label-studio"
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
_LABELS = "".join(f'<Label value="{name}"/>' for name in LABELS)
_CONFIG = (
    f'<View><Labels name="label" toName="text">{_LABELS}</Labels>'
    '<Text name="text" value="$text"/></View>'
)


def import_and_export(documents, folder):
    """The seconds that each takes."""
    write_file(tasks := folder / "tasks.json", documents, "label-studio")
    with _server(folder / "label-studio") as call:
        made = call("projects/", json.dumps({"title": "peer", "label_config": _CONFIG}).encode())
        project, start = json.loads(made)["id"], time.perf_counter()
        count = json.loads(call(f"projects/{project}/import", tasks.read_bytes()))[
            "annotation_count"
        ]
        imported = time.perf_counter()
        exported = call(f"projects/{project}/export?exportType=JSON")
        seconds = imported - start, time.perf_counter() - imported
    assert len(json.loads(exported)) == count == len(documents)
    return seconds


@contextmanager
def _server(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token, opener = secrets.token_hex(20), build_opener(ProxyHandler({}))

    def call(path, body=None):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        with opener.open(Request(f"http://127.0.0.1:{port}/api/{path}", body, headers)) as answer:
            return answer.read()

    options = (
        f"start --no-browser --internal-host 127.0.0.1 --port {port} --enable-legacy-api-token "
        f"--username peer@example.com --password {token} --user-token {token} --data-dir"
    )
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | _OFFLINE
    with subprocess.Popen([PROGRAM, *options.split(), folder], env=environment, **quiet) as server:
        try:
            while server.poll() is None:
                with suppress(URLError):
                    call("projects/")
                    break
                time.sleep(1)
            yield call
        finally:
            server.terminate()
