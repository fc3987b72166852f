import os
import subprocess

import pytest

from tests.outside.command_line import command


@pytest.fixture
def run(tmp_path, tmp_path_factory):
    """Runs the command line in `tmp_path`, with no memory of other tests' files."""
    variables = os.environ | {"PRIMWRIGHT_CACHE": str(tmp_path_factory.mktemp("cache"))}

    def call(*arguments, code=0, **options):
        done = subprocess.run(
            command(*arguments), cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8", **options
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return call
