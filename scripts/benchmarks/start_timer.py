"""Run in a fresh Blender by the start benchmark. It imports nothing that the add-on might find ready."""

import time

from primwright_launcher.inside import enable_addon

if __name__ == "__main__":
    blenders, start = time.process_time(), time.perf_counter()
    enable_addon()
    print("MILLISECONDS", (time.perf_counter() - start) * 1000, blenders * 1000)
