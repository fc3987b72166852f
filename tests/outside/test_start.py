import subprocess

from scripts.host import chosen_blender


def test_enabling_is_light_and_disabling_leaves_nothing():
    command = chosen_blender().module_command("tests.outside.enable_and_disable")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    assert output.split("BEGIN\n")[1].split("END")[0] == ""
