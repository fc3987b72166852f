"""Prints its port, and then whatever asks its server or opens its named pipe, until its input closes."""

import os
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        print(self.requestline, flush=True)


def watch(server, pipe):
    while True:
        server.handle_request()
        with suppress(OSError, AttributeError):  # it opens only while something waits to read it
            os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
            print("the pipe", flush=True)


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.timeout = 0.005
    if hasattr(os, "mkfifo"):
        os.mkfifo(sys.argv[1])
    threading.Thread(target=watch, args=(server, sys.argv[1]), daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
