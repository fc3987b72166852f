import subprocess

import pytest

from scripts.host import ROOT, chosen_blender


def test_enabling_is_light_and_disabling_leaves_nothing():
    command = chosen_blender().module_command("tests.outside.enable_and_disable")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    assert output.split("BEGIN\n")[1].split("END")[0] == ""


def test_a_users_script_with_the_wheel_ends_cleanly():
    blender = chosen_blender()
    if not blender.is_module:
        pytest.skip("needs the bpy wheel")
    script = "import bpy, addon_utils; assert addon_utils.enable('sculpt_addon', default_set=True)"
    subprocess.run([*blender.command, "-c", script], cwd=ROOT, check=True, timeout=120)
