"""A pytest plugin that limits how long each test's set-up, call and tear-down may take.

At the limit the test fails and the run goes on. Python cannot interrupt native code, nor on Windows a wait
for another process, so at one and a half times the limit the whole run ends, with every thread's traceback.
"""

import faulthandler
import os
import signal
import threading

import pytest

STDERR = pytest.StashKey[int]()
ALARM = signal.SIGABRT if os.name == "nt" else signal.SIGALRM


def pytest_addoption(parser):
    parser.addoption("--time-limit", type=float, default=900, metavar="SECONDS", help="for each test")


def pytest_configure(config):
    config.stash[STDERR] = os.dup(2)  # during a test, pytest captures descriptor 2
    config.add_cleanup(lambda: os.close(config.stash[STDERR]))


def ring():
    if os.name == "nt":
        signal.raise_signal(ALARM)
    else:  # a signal wakes only the thread that it is sent to
        signal.pthread_kill(threading.main_thread().ident, ALARM)


def limited(item):
    seconds = item.config.getoption("--time-limit")
    signal.signal(ALARM, lambda *_: pytest.fail(f"over the time limit of {seconds:g} s"))
    timer = threading.Timer(seconds, ring)
    timer.start()
    faulthandler.dump_traceback_later(1.5 * seconds, exit=True, file=item.config.stash[STDERR])
    try:
        return (yield)
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = pytest.hookimpl(wrapper=True)(limited)
