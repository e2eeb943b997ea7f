"""What a frame of the viewer costs its main thread, apart from the graphics driver."""

from ponor_bench.case import Probe, UnavailableError


def _frame_milliseconds(scale: float) -> list[float]:
    from ponor_viewer.profiling import seconds_outside_gl

    distance, chunks = min(max(round(16 * scale**0.5), 2), 48), max(round(5 * scale), 1)
    try:
        return [1000 * seconds for seconds in seconds_outside_gl(distance, chunks)]
    except OSError as error:
        raise UnavailableError(f"{error}; on a server, run the benchmark under xvfb-run") from None


PROBES = [
    Probe(
        name="viewer-frame",
        title="Viewer: main thread outside GL calls, in flight at a view distance of 16 chunks",
        unit="ms a frame",
        measure=_frame_milliseconds,
        at_most=2,
    )
]
