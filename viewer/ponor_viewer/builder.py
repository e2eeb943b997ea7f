"""Makes worlds away from the main thread, so that no change freezes the window."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Builder(Generic[Result]):
    """Runs one job at a time. Of the jobs that come meanwhile, only the last is kept."""

    def __init__(self) -> None:
        self._running: Future[Result] | None = None
        self._waiting: Callable[[], Result] | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(self, job: Callable[[], Result]) -> None:
        if self._running is not None:
            self._waiting = job
            return
        self._running = Future()
        # A daemon, because closing the window must not wait for a world that nobody will see.
        threading.Thread(target=self._run, args=(job, self._running), daemon=True).start()

    def collect(self) -> Future[Result] | None:
        """The job that has just finished, if one has."""
        finished = self._running
        if finished is None or not finished.done():
            return None
        self._running, waiting, self._waiting = None, self._waiting, None
        if waiting is not None:
            self.submit(waiting)
        return finished

    @staticmethod
    def _run(job: Callable[[], Result], future: Future[Result]) -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)
