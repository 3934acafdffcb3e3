"""A stand-in for the places that models are downloaded from."""

import hashlib
from urllib.parse import urlsplit

from tests.support.scripted import Handler, Loopback


class Hub(Loopback):
    """Serves its files: Hugging Face's way, ModelScope's under /modelscope, and a plain web server's under /files.

    Every repository has the same files.
    """

    def __init__(self, files):
        super().__init__(HubHandler)
        self.files = files  # their bytes, by name
        self.claimed_size = None  # in place of every file's own
        self.paths = []  # of every request
        self.starts = []  # the first byte that each download asked for
        self.tokens = []
        self.mangle = None  # changes the bytes that are sent
        self.stall = None  # an event, until which a response stays open
        self.refusal = None  # the status, body and headers that a request for a file gets
        self.has_checksum_file = True

    def size(self, name):
        return self.claimed_size or len(self.files[name])

    def digest(self, name):
        return hashlib.sha256(self.files[name]).hexdigest()

    def location(self, kind):
        """The first file's repository and source."""
        if kind == "address":
            return f"{self.address}/files/{next(iter(self.files))}", ""
        if kind == "modelscope":
            return "some/model", f"{self.address}/modelscope"
        return "some/model", self.address


class HubHandler(Handler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server.owner
        path = urlsplit(self.path).path
        hub.paths.append(path)
        hub.tokens.append(self.headers.get("Authorization"))
        names = [name for name in hub.files if path.removesuffix(".sha256").endswith(f"/{name}")]
        if "/repo/files" in path:
            files = [
                {"Path": name, "Type": "blob", "Size": hub.size(name), "Sha256": hub.digest(name)} for name in hub.files
            ]
            self.reply(200, {"Data": {"Files": files}})
        elif "/tree/" in path:
            self.reply(200, [{"type": "file", "path": name, "size": hub.size(name), "oid": "0"} for name in hub.files])
        elif not names or (path.endswith(".sha256") and not hub.has_checksum_file):
            self.reply(404)
        elif hub.refusal:
            self.reply(*hub.refusal)
        elif path.endswith(".sha256"):
            self.reply(200, f"{hub.digest(names[0])}  {names[0]}".encode())
        else:
            self.send_file(hub, names[0])

    def send_file(self, hub, name):
        first_byte, _, _ = self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")
        start = int(first_byte)
        if self.command == "GET":
            hub.starts.append(start)
        rest = hub.files[name][start:]
        headers = {"ETag": hub.digest(name), "X-Repo-Commit": "a" * 40, "Content-Length": hub.size(name) - start}
        self.reply(206 if start else 200, hub.mangle(rest) if hub.mangle else rest, headers)
        if self.command == "GET" and hub.stall:
            self.wfile.flush()
            hub.stall.wait(30)
