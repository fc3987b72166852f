"""The installed command: what it runs to get a Blender, and how it starts and stops one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from primwright_launcher import cache, wheel
from scripts.host import ROOT

needs_shell = pytest.mark.skipif(os.name == "nt", reason="its programs are shell scripts")
PACKAGE_MANAGERS = ("apt", "apt-get", "apt-config", "dpkg", "mmdebstrap", "bwrap", "sudo", "env")
# The command on a Linux machine of some kind, where this Python has no bpy and no Blender is installed.
COMMAND = """
import os, platform, sys
from primwright_launcher import command, find, wheel
sys.modules["bpy"] = None
os.geteuid = lambda: 0
platform.system, platform.machine = lambda: "Linux", lambda: {machine!r}
find._installed_programs = list
wheel.THIS_PYTHON = wheel.OLD_PYTHON
wheel.environment = lambda *_: {wheels_python!r}
sys.exit(command.main())
"""
# The launcher, with this Python for a Blender.
LAUNCH = """
import sys
from primwright_launcher import command, runtime, stopping, wheel
python = runtime.Blender((sys.executable,), wheel.THIS_PYTHON, is_module=True)
"""


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n", "utf-8")
    path.chmod(0o755)
    return str(path)


@needs_shell
@pytest.mark.parametrize(("machine", "advice"), [("aarch64", "Install Blender 4.2"), ("x86_64", "libxi6")])
def test_the_command_says_what_to_install_and_runs_no_package_manager(tmp_path, machine, advice):
    for name in PACKAGE_MANAGERS:
        write_program(tmp_path / name, f'echo {name} >> "{tmp_path}/called"')
    code = COMMAND.format(machine=machine, wheels_python=write_program(tmp_path / "lacking", "exit 1"))
    variables = {"PATH": str(tmp_path), "PRIMWRIGHT_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=variables, capture_output=True, text=True
    )
    assert not (tmp_path / "called").exists()
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert advice in line


@needs_shell
def test_another_python_is_found_through_the_py_launcher(tmp_path, monkeypatch):
    launcher = write_program(tmp_path / "py", 'test "$1" = -3.99')
    monkeypatch.setenv("PATH", str(tmp_path))
    assert wheel.find_python("3.99") == [launcher, "-3.99"]
    assert wheel.find_python("3.98") is None


def test_a_protected_cache_gets_a_line(tmp_path, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Access is denied", str(path))

    monkeypatch.setenv("PRIMWRIGHT_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(cache.SetupError, match=r"Access is denied.*PRIMWRIGHT_CACHE"):
        cache.cached("new", Path.touch)


@pytest.mark.skipif("WINEPREFIX" in os.environ, reason="Wine cuts it short, where Windows refuses it")
def test_a_command_line_that_is_too_long_gets_a_line():
    code = LAUNCH + "sys.argv += ['a.png'] * 500_000; sys.exit(command.main(lambda: python))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("name their folder.")


def start_waiting_job(*arguments, **options):
    code = (
        LAUNCH
        + "stopping.run_until_stopped(python.module_command('tests.outside.waiting_job', sys.argv[1:]))"
    )
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("way", ["terminate", "kill"])
def test_a_job_loads_numpy_and_tidies_up_when_the_launcher_is_ended(way):
    with start_waiting_job() as launcher:
        assert launcher.stdout.readline() == "ready\n"
        getattr(launcher, way)()
        assert launcher.stdout.read() == "tidied\n"


@pytest.mark.skipif(os.name != "nt", reason="needs a Windows console")
@pytest.mark.parametrize("key", ["Ctrl+C", "Ctrl+Break"])
def test_a_job_tidies_up_after_a_key_in_the_console(key):
    with start_waiting_job(key, creationflags=subprocess.CREATE_NO_WINDOW) as launcher:
        assert launcher.stdout.read() == "ready\ntidied\n"


def test_a_system_with_no_wheel_of_rasterio_gets_the_other_libraries(tmp_path, monkeypatch, capsys):
    def pip(*arguments):
        files = [Path(each.partition("=")[2]) for each in arguments if each.startswith("--requirement=")]
        if any("rasterio==" in file.read_text("utf-8") for file in files):
            raise cache.SetupError("pip failed:\nNo matching distribution found for rasterio")

    monkeypatch.setenv("PRIMWRIGHT_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "pip", pip)
    assert cache.libraries("3.11") == list(tmp_path.iterdir()) != []
    assert "without rasterio" in capsys.readouterr().err
