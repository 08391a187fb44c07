"""The real program in a pseudo-terminal, with its screen read back. POSIX only."""

import contextlib
import os
import select
import signal
import struct
import subprocess
import sys
import time

import pyte

HITBOX = (sys.executable, "-m", "tracker")


class Terminal:
    def __init__(self, *command, size=(80, 24)):
        import fcntl
        import pty
        import termios

        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self._stream, self.raw, self._fed = pyte.ByteStream(self.screen), b"", 0
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.slave)
        environment = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**environment, "TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for descriptor in (self.master, self.slave):
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def send(self, keys):
        """In a single write."""
        os.write(self.master, keys.replace("⏎", "\r").encode())

    def read(self, seconds):
        ready = select.select([self.master], [], [], seconds)[0]
        if ready:
            self.raw += os.read(self.master, 1 << 20)
        return bool(ready)

    @property
    def text(self):
        self._stream.feed(self.raw[self._fed :])
        self._fed = len(self.raw)
        return "\n".join(self.screen.display)

    def wait_for(self, wanted, patience=30):
        deadline = time.monotonic() + patience
        while wanted not in self.text:
            assert time.monotonic() < deadline, f"never showed {wanted!r}:\n{self.text}"
            self.read(0.1)

    def wait_for_bytes(self, wanted, start=0):
        """When they came. This does not spend the time that reading the screen takes."""
        while wanted not in self.raw[start:]:
            assert self.read(60), f"never wrote {wanted!r}:\n{self.text}"
        return time.perf_counter()

    def drain(self, quiet=0.05):
        while self.read(quiet):
            pass

    def wait_for_exit(self):
        deadline = time.monotonic() + 30
        while self.process.poll() is None:
            assert time.monotonic() < deadline, self.text
            self.read(0.05)
        self.drain()
        return self.process.returncode

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        self.drain(0.01)
