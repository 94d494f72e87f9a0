"""Imports the framework once, and forks for each job. It does nothing else, as a child inherits all that it does.

Its arguments are a file with the request, a file for the answer, and the descriptor of a socket. Each message on the
socket has a fixed length and names a folder. When the socket closes, it ends every process below it.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import io
import json
import os
import select
import signal
import socket
import sys
import threading
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from refwright.examples.worker import refwright_cells as cells
    from refwright.examples.worker import refwright_runner as runner
else:
    import refwright_cells as cells
    import refwright_runner as runner

_SET_CHILD_SUBREAPER = 36


def _load(request: dict[str, Any]) -> dict[str, Any]:
    failures, files = {}, {}
    for name in request["packages"]:
        try:
            files[name] = getattr(importlib.import_module(name), "__file__", None)
        except BaseException as error:
            failures[name] = runner.describe(error)
    _preload(request["preload"])
    return {"failures": failures, "files": files, "can_fork": _can_fork()}


def _preload(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(BaseException):
            importlib.import_module(name)
    gc.freeze()  # Or each child's first collection would go through, and so copy, all that is loaded.


def _can_fork() -> bool:
    """A child has only the thread that forked, and cannot use a GPU that its parent has touched."""
    cuda = sys.modules.get("torch.cuda")
    return threading.active_count() == 1 and not (cuda and getattr(cuda, "_initialized", False))


def _reopen_streams_as_pipes() -> None:
    """A child's streams will be pipes, and a stream asks only once, when it is made, whether it can seek."""
    pipe = os.pipe()
    for name in ("stdout", "stderr"):
        old = getattr(sys, name)
        real = os.dup(number := old.fileno())
        os.dup2(pipe[1], number)
        raw = io.FileIO(number, "wb", closefd=False)
        new = io.TextIOWrapper(raw, old.encoding, old.errors, "\n", write_through=True)
        raw.name, vars(new)["mode"] = old.name, old.mode
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)
        os.dup2(real, number)
        os.close(real)
    for descriptor in pipe:
        os.close(descriptor)


def _become_child(folder: str, descriptors: list[int], others: list[int]) -> NoReturn:
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(descriptors[1], 1)
        os.dup2(descriptors[2], 2)
        for descriptor in (*descriptors, *others):
            os.close(descriptor)
        job = runner.read_job(folder)
        runner.run(folder, job, cells.run_cells if "cells" in job else runner.run_steps)
    finally:
        os._exit(1)


def _serve(channel: socket.socket) -> None:
    """For a job, writes the child's id and later its exit status to the first descriptor that came with it."""
    replies: dict[int, int] = {}
    wakeup, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    poller = select.poll()
    poller.register(channel, select.POLLIN)
    poller.register(wakeup, select.POLLIN)
    while True:
        ready = [descriptor for descriptor, _ in poller.poll()]
        if wakeup in ready:
            os.read(wakeup, 4096)
            _reap(replies)
        if channel.fileno() not in ready:
            continue
        message, descriptors, _, _ = socket.recv_fds(channel, runner.MESSAGE_LENGTH, 3, socket.MSG_WAITALL)
        if not message:
            break
        folder = os.fsdecode(message.rstrip(b"\0"))
        if len(descriptors) == 1:
            with open(os.path.join(folder, "preload.json"), encoding="utf-8") as file:
                _preload(json.load(file))
            _reply(descriptors[0], int(_can_fork()))
            os.close(descriptors[0])
        elif pid := os.fork():
            replies[pid] = descriptors[0]
            _reply(descriptors[0], pid)
            os.close(descriptors[1])
            os.close(descriptors[2])
        else:
            _become_child(folder, descriptors, [channel.detach(), wakeup, alarm, *replies.values()])
    for pid in replies:
        _kill(pid)


def _reply(descriptor: int, number: int) -> None:
    with contextlib.suppress(OSError):
        os.write(descriptor, b"%d\n" % number)


def _reap(replies: dict[int, int]) -> None:
    with contextlib.suppress(ChildProcessError):
        while (found := os.waitpid(-1, os.WNOHANG))[0]:
            if found[0] in replies:
                _reply(replies[found[0]], os.waitstatus_to_exitcode(found[1]))
                os.close(replies.pop(found[0]))


def _kill(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)


def _adopt_orphans() -> None:
    """On Linux, a process that has left its example's group then still comes to this one."""
    with contextlib.suppress(Exception):
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")) if os.path.isdir("/proc") else ():
        with contextlib.suppress(OSError, IndexError, ValueError), open(f"/proc/{name}/stat", "rb") as file:
            parent = int(file.read().rpartition(b")")[2].split()[1])
            if parent == os.getpid():
                found.append(int(name))
    return found


def _main() -> None:
    request_file, answer_file, descriptor = sys.argv[1:]
    with open(request_file, encoding="utf-8") as file:
        request = json.load(file)
    runner.prepare(request)
    if sys.platform == "linux":
        _adopt_orphans()
    if int(descriptor) >= 0:
        _reopen_streams_as_pipes()
    answer = _load(request)
    with open(f"{answer_file}.part", "w", encoding="utf-8") as file:
        json.dump(answer, file)
    os.replace(f"{answer_file}.part", answer_file)
    try:
        if int(descriptor) >= 0:
            _serve(socket.socket(fileno=int(descriptor)))
    finally:
        while sys.platform == "linux" and (pids := _children()):
            for pid in pids:
                _kill(pid)
                with contextlib.suppress(OSError):
                    os.waitpid(pid, 0)
        os._exit(0)


if __name__ == "__main__":
    _main()
