"""A stand-in for the model hub on this computer, which can be made to fail."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folders = {}  # by the model's name; any other model is refused
        self.requests = []  # method, path, headers
        self.is_offline = False
        self.cuts_weights_after = None  # bytes
        self.spoils_weights = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        content, hub = self._answer(), self.server
        if self.path.endswith(".safetensors"):
            content = content[::-1] if hub.spoils_weights else content[: hub.cuts_weights_after]
        self.wfile.write(content)

    def log_message(self, *_arguments):
        pass

    def _answer(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        if hub.is_offline:
            return b""
        name, _, rest = self.path[1:].partition("/resolve/")
        if name not in hub.folders:
            self.send_response(403)
            self.end_headers()
            return b""
        content = (hub.folders[name] / rest.partition("/")[2]).read_bytes()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return content[start:]
