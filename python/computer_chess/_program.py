"""Running the program once, and answering its calls. They exchange lines of JSON; see `src/caller.rs`."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from typing import IO, cast

from ._progress import Progress
from ._results import Json
from ._turn import Function, Turn, reply_of

NAME = "computer-chess"
#: In seconds: how long the program has to end its engines after a second Ctrl-C.
LAST_WAIT = 5


class Error(Exception):
    """The program has refused a call, or could not finish it. `report` has the games so far, if there are any."""

    def __init__(self, message: str, report: Json | None = None) -> None:
        super().__init__(message)
        self.report = report


def find_program() -> str:
    """The wheel's own copy comes before PATH, which in a notebook often lacks the virtual environment."""
    if given := os.environ.get("CHESS_PROGRAM"):
        return given
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files(NAME) or []:
            if file.name in (NAME, f"{NAME}.exe") and os.path.isfile(file.locate()):
                return str(file.locate())
    if found := shutil.which(NAME):
        return found
    raise Error(f"the {NAME} program was not found; put it on PATH, or set CHESS_PROGRAM to its path")


class Conversation:
    """One run of the program. `functions` are by their ids, and have a thread for each call if `side_by_side`."""

    def __init__(
        self, arguments: Sequence[str], functions: Mapping[str, Function], side_by_side: bool, progress: Progress
    ) -> None:
        self._functions = functions
        self._side_by_side = side_by_side
        self._progress = progress
        self._result: Json = {}
        self._error_lines: list[str] = []
        self._exception: BaseException | None = None
        self._calls: list[threading.Thread] = []
        self._input_lock = threading.Lock()
        # In a session of its own, the program hears of Ctrl-C only from us, and so only once.
        self._process = subprocess.Popen(
            [find_program(), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self._input = cast("IO[str]", self._process.stdin)
        self._output = cast("IO[str]", self._process.stdout)
        self._log = cast("IO[str]", self._process.stderr)

    def hold(self) -> tuple[Json, str]:
        """Gives the report and its text. However it ends, the program has ended too."""
        listener = threading.Thread(target=self._follow_log, daemon=True)
        try:
            listener.start()
            for line in self._output:
                self._hear(json.loads(line))
            for call in self._calls:
                call.join()
        finally:
            self._end_program()
            listener.join(LAST_WAIT)
            self._progress.clear()

        if self._exception is not None:
            raise self._exception
        if self._process.returncode != 0:
            message = "\n".join(self._error_lines) or f"{NAME} ended with status {self._process.returncode}"
            raise Error(message, self._result.get("json"))
        return self._result["json"], self._result["text"]

    def _hear(self, message: Json) -> None:
        if message["type"] == "progress":
            self._progress.show(message["text"])
        elif message["type"] == "result":
            self._result = message
        elif not self._side_by_side:
            self._answer(message)
        elif self._exception is None:
            call = threading.Thread(target=self._answer_or_stop, args=[message], daemon=True)
            call.start()
            self._calls = [earlier for earlier in self._calls if earlier.is_alive()] + [call]

    def _answer(self, call: Json) -> None:
        function = self._functions[call["turn"].pop("function")]
        reply = reply_of(function, Turn(**call["turn"]))
        line = json.dumps({"id": call["id"], "reply": reply}, ensure_ascii=False)
        # The run may have ended, or been stopped, while the function was thinking.
        with self._input_lock, suppress(OSError, ValueError):
            print(line, file=self._input, flush=True)

    def _answer_or_stop(self, call: Json) -> None:
        try:
            self._answer(call)
        except BaseException as exception:  # noqa: BLE001 (`hold` raises it on the caller's thread)
            self._exception = self._exception or exception
            self._close_input()

    def _follow_log(self) -> None:
        with self._log:
            for line in self._log:
                if self._error_lines or line.startswith("error: "):
                    self._error_lines.append(line.removeprefix("error: ").rstrip())
                else:
                    self._progress.note(line.rstrip())

    def _close_input(self) -> None:
        """The program takes this for Ctrl-C: it stores its games as they stand, and exits."""
        with self._input_lock, suppress(OSError):
            self._input.close()

    def _end_program(self) -> None:
        try:
            self._close_input()
            self._output.close()
            self._process.wait()
        finally:
            # Only a second Ctrl-C gets here first. It gives up the answers that are being paid for.
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(LAST_WAIT)
            self._process.kill()
            self._process.wait()
