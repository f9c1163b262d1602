"""Runs on_a_small_disk.py in a mount namespace of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MOUNT_AND_RUN = 'mount -t tmpfs -o size=48m tmpfs "$0" && SMALL_DISK="$0" exec "$@"'


def test_a_full_disk_refuses_actions_and_corrupts_nothing(tmp_path):
    if not shutil.which("unshare"):
        pytest.skip("a small disk takes Linux's unshare")
    (disk := tmp_path / "disk").mkdir()
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT_AND_RUN, disk]
    if (tried := subprocess.run([*inside, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(f"cannot mount a small disk: {tried.stderr.strip()}")
    scenes = Path(__file__).with_name("on_a_small_disk.py")
    command = [sys.executable, "-m", "pytest", "-qx", "--basetemp", tmp_path / "inner", scenes]
    done = subprocess.run([*inside, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
