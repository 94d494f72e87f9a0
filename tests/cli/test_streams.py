"""Output whose reader has gone, or whose disk is full."""

import os
import resource
import subprocess
import sys

import pytest

from support import write

CODE = 'def f(size):\n    """Does it.\n\n    Args:\n        sizes: How big.\n\n    >>> 1\n    2\n    """\ndef g(): ...'
STATUSES = {
    "check": 1,
    "check --format json": 1,
    "check --format sarif": 1,
    "coverage --fail-under 100": 1,
    "test": 1,
    "show absent": 2,
    "check --no-such-option": 2,
    "build": 0,
    "export": 0,
    "--help": 0,
    "serve --port 0": 0,
}
has_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def call(root, command, **options):
    write(root, {"pkg/__init__.py": CODE})
    return subprocess.run([sys.executable, "-m", "refwright", *command.split()], cwd=root, text=True, **options)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("command", STATUSES)
def test_a_closed_pipe_keeps_the_status(tmp_path, closed_pipe, command):
    assert call(tmp_path, command, stdout=closed_pipe, stderr=closed_pipe).returncode == STATUSES[command]


def test_one_closed_stream_leaves_the_other_as_it_was(tmp_path, closed_pipe):
    whole = call(tmp_path, "check --format json", capture_output=True)
    assert call(tmp_path, "check --format json", stdout=closed_pipe, stderr=subprocess.PIPE).stderr == whole.stderr
    assert call(tmp_path, "check --format json", stdout=subprocess.PIPE, stderr=closed_pipe).stdout == whole.stdout


def test_a_command_may_have_no_standard_output(tmp_path):
    done = call(tmp_path, "check", stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (1, "")


@has_full_disk
@pytest.mark.parametrize("command", ["check", "export", "--help"])
def test_a_full_disk_is_an_error(tmp_path, command):
    with open("/dev/full", "w") as full:
        done = call(tmp_path, command, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, "error: cannot write to standard output: No space left on device\n")


@has_full_disk
def test_a_full_disk_under_standard_error_fails_the_command(tmp_path):
    with open("/dev/full", "w") as full:
        assert call(tmp_path, "check --format json", stdout=subprocess.PIPE, stderr=full).returncode == 2


def test_unbuffered_output_that_only_partly_fits_is_an_error(tmp_path):
    with open(tmp_path / "out.json", "w") as file:
        done = call(
            tmp_path,
            "export --no-cache",
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (done.returncode, done.stderr) == (2, "error: cannot write to standard output: File too large\n")
