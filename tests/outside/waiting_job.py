"""Stands for a batch: loads NumPy while standard input is watched, and works until it is stopped."""

import importlib
import os
import signal
import sys
import time

from primwright_launcher.stopping import interrupt_when_told

if __name__ == "__main__":
    interrupt_when_told()
    time.sleep(1)  # for the watcher to begin its read
    importlib.import_module("numpy")
    try:
        print("ready")
        if "Ctrl+C" in sys.argv:  # in the console that it shares with the launcher
            os.kill(0, signal.CTRL_C_EVENT)
        if "Ctrl+Break" in sys.argv:  # which Wine's console does not deliver
            signal.raise_signal(signal.SIGBREAK)
        for _ in range(600):
            time.sleep(0.1)
    except KeyboardInterrupt:
        print("tidied")
