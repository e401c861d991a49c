"""Showing a run's progress and notices, in a terminal, a notebook or a log."""

import shutil
import sys
import threading
import time

#: In seconds, where a line cannot be rewritten.
LOG_INTERVAL = 10


class Progress:
    def __init__(self, is_shown: bool) -> None:
        in_a_notebook = "ipykernel" in sys.modules
        # A notebook paints standard error red.
        self._stream = sys.stdout if in_a_notebook else sys.stderr
        self._is_shown = is_shown and self._stream is not None
        self._can_rewrite = self._is_shown and (in_a_notebook or self._stream.isatty())
        self._width = 0
        self._last_logged = time.monotonic()
        self._lock = threading.Lock()

    def show(self, text: str) -> None:
        if self._can_rewrite:
            # A line that wraps could not be rewritten.
            self._write(text[: shutil.get_terminal_size((120, 24)).columns - 1], "")
        elif time.monotonic() - self._last_logged >= LOG_INTERVAL:
            self._last_logged = time.monotonic()
            self.note(text)

    def note(self, line: str) -> None:
        self._write(line, "\n")

    def clear(self) -> None:
        self._write("", "")

    def _write(self, text: str, end: str) -> None:
        if not self._is_shown:
            return
        with self._lock:
            erasure = f"\r{' ' * self._width}\r" if self._width else ""
            print(erasure + text, end=end, file=self._stream, flush=True)
            self._width = 0 if end else len(text)
