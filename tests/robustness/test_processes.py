"""Forks, pools and odd environments give the right bytes."""

import ctypes
import multiprocessing
import os
import signal
import threading
from pathlib import Path

import pytest

import ponor
from robustness.apart import linux_only, posix_only, run_apart, spare_memory
from robustness.calls import CALLS, CAVE, all_digests, digest_of


def in_child(check):
    """Forks, and requires that `check()` is true there."""
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(0 if check() else 1)
    assert os.waitpid(child, 0)[1] == 0


def fork_after_threads():
    expected = all_digests(2)
    in_child(lambda: all_digests(2) == expected and in_child(lambda: digest_of("mesh")) is None)
    assert all_digests(2) == expected


def fork_while_others_work():
    expected, done = digest_of("levels"), threading.Event()

    def work():
        while not done.is_set():
            assert ponor.digest(ponor.levels(CAVE.replace(), range(40), threads=2)) == expected

    def fork_often():
        for _ in range(5):
            assert digest_of("levels") == expected
            in_child(lambda: ponor.digest(ponor.levels(ponor.Cave(), range(40))) == expected)

    (worker := threading.Thread(target=work, daemon=True)).start()
    fork_often()
    done.set()
    worker.join()


def fork_after_another_library_used_openmp():
    loaded = {word for word in Path("/proc/self/maps").read_text().split() if "/libgomp" in word}
    for path in loaded:
        body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
        ctypes.CDLL(path).GOMP_parallel(body, None, 2, 0)
    expected = digest_of("levels", 1)
    in_child(lambda: digest_of("levels", 2) == expected)


@posix_only
@pytest.mark.parametrize("scenario", [fork_after_threads, fork_while_others_work])
def test_a_forked_child_finishes_with_the_same_bytes(scenario):
    run_apart(scenario)


@linux_only
def test_a_fork_is_safe_when_only_another_library_has_used_openmp():
    run_apart(fork_after_another_library_used_openmp)


def use_pools():
    expected = all_digests(2)
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(digest_of, CALLS) == expected
            assert pool.apply(CAVE.level, (40, 30)) == CAVE.level(40, 30)


def test_pools_of_every_kind():
    run_apart(use_pools)


def print_digests():
    print(ponor.info()["threads"] in range(1, ponor.info()["thread_limit"] + 1), all_digests(None))


@pytest.mark.parametrize(
    "variables",
    [
        {"PONOR_ISA": "sse9" * 5000, "OMP_NUM_THREADS": "1000000"},
        {"PONOR_ISA": "", "OMP_NUM_THREADS": str(2**32)},
        {"PONOR_ISA": "Baseline", "OMP_NUM_THREADS": "-3"},
        {"OMP_NUM_THREADS": "8", "OMP_THREAD_LIMIT": "3", "OMP_DYNAMIC": "true"},
        {"OMP_NUM_THREADS": "4,4", "OMP_MAX_ACTIVE_LEVELS": "4", "OMP_STACKSIZE": "128K"},
    ],
    ids=["huge", "wrapping", "negative", "fewer than asked", "nested with small stacks"],
)
def test_an_odd_environment_does_no_harm(variables):
    assert run_apart(print_digests, **variables) == f"True {all_digests(1)}"


@pytest.mark.parametrize("threads", [1025, 2**31, 10**30])
def test_a_huge_thread_count_does_no_harm(threads):
    assert all_digests(threads) == all_digests(1)


def ask_for_threads_without_room():
    expected = digest_of("cave region", 1)
    for megabytes in 4, 20, 40:
        with spare_memory(megabytes << 20):
            assert digest_of("cave region", 8) == expected


@linux_only
def test_threads_that_the_system_refuses_are_done_without():
    run_apart(ask_for_threads_without_room)
