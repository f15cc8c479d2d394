"""Virtual environments for the scripts beside this file. Any Python 3 can run this much."""

import os
import sys
import zlib

CHECKOUT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
OLDEST_PYTHON = (3, 11)
# Codex trusts a plugin's hooks by a fingerprint of its whole folder, so nothing may be written into that.
IS_PLUGIN = "/plugins/cache/" in CHECKOUT.replace(os.sep, "/")


class Environment:
    def __init__(self, name, extras=""):
        cache = os.path.join(
            os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "scoped-memory"
        )
        self.folder = os.path.join(cache if IS_PLUGIN else CHECKOUT, ".venv-" + name)
        self.python = os.path.join(self.folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._requirement = CHECKOUT + extras
        self._stamp = os.path.join(self.folder, "installed")

    def is_ready(self):
        return os.path.exists(self.python) and _read(self._stamp) == self._fingerprint()

    def prepare(self):
        """Installs the checkout if it is new, has moved, or has other dependencies than last time."""
        if self.is_ready():
            return self
        import sqlite3

        os.makedirs(os.path.dirname(self.folder), exist_ok=True)
        # A lock that every system has, and that a killed process gives up.
        lock = sqlite3.connect(self.folder + ".lock", timeout=3600)
        lock.execute("BEGIN EXCLUSIVE")
        if not self.is_ready():
            print("Installing into " + self.folder + " ...", file=sys.stderr, flush=True)
            _install(_recent_python(), "-m", "venv", "--clear", self.folder)
            pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            editable = [] if IS_PLUGIN else ["--editable"]
            _install(self.python, *pip, "--constraint", "constraints.txt", *editable, self._requirement)
            with open(self._stamp, "wb") as stamp:
                stamp.write(self._fingerprint())
        lock.close()
        return self

    def run(self, module, arguments, function="main"):
        """Becomes the program. `-P` keeps the working directory off the import path."""
        code = "import sys; from " + module + " import " + function + "; sys.exit(" + function + "())"
        command = [self.python, "-P", "-c", code, *arguments]
        if os.name == "nt":
            import subprocess

            sys.exit(subprocess.call(command))
        os.execv(self.python, command)

    def _fingerprint(self):
        inputs = [_read(os.path.join(CHECKOUT, name)) for name in ("pyproject.toml", "constraints.txt")]
        if IS_PLUGIN:
            # Its code is copied into the environment, and each update of the plugin writes this file anew.
            inputs.append(str(os.stat(os.path.join(CHECKOUT, "pyproject.toml")).st_ctime_ns).encode())
        return str(zlib.crc32(b"".join([*inputs, os.fsencode(self._requirement)]))).encode()


def _read(path):
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def _recent_python():
    if sys.version_info >= OLDEST_PYTHON:
        return sys.executable
    import shutil

    for name in ("python3.13", "python3.12", "python3.11"):
        if shutil.which(name):
            return name
    sys.exit("Scoped Memory needs Python 3.11 or newer; install it and put it on PATH.")


def _install(python, *arguments):
    """Standard input and output belong to the program that runs afterwards."""
    import subprocess

    command = [python, "-P", *arguments]
    if subprocess.call(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("This step failed; mend what it reports above and run again: " + " ".join(command))
