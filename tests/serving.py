"""A running ``refwright serve``."""

import http.client
import re
import signal
import subprocess
import sys

from support import write

_ADDRESS = re.compile(r"127\.0\.0\.1:(\d+)")


class Served:
    def __init__(self, root, files):
        self.root = write(root, files)
        command = [sys.executable, "-m", "refwright", "serve", root, "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.port = next(int(found[1]) for found in map(_ADDRESS.search, self.process.stdout) if found)

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def save(self, name, text):
        """Saves as an editor does, and returns the next line that the terminal shows."""
        write(self.root.parent, {"draft": text})
        (self.root.parent / "draft").replace(self.root / name)
        return self.process.stdout.readline()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        rest, _ = self.process.communicate(timeout=60)
        assert (self.process.returncode, "Traceback" in rest) == (0, False)
        assert not (self.root / "site").exists()
