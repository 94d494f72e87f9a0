"""``--inspect``: asks a separate process, which imports the package, for what could not be read."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.api.public import Surface
from refwright.api.signatures import read_written
from refwright.evaluate.attach import Attachment
from refwright.model.symbols import Symbol
from refwright.runtime.interpreter import import_roots
from refwright.source.text import Text

_SECONDS = 600


def inspect_project(
    root: Path, python: str, notify: Callable[[str], None], api: Api, surface: Surface
) -> list[Attachment]:
    """The run-time docstrings of what is incomplete or native. A failure is reported and leaves things as they were."""
    wanted = {
        symbol.path: symbol
        for symbol in api.symbols()
        if not symbol.doc_complete or (_is_native(symbol) and not symbol.doc)
    }
    holders = {
        surface.name(symbol): symbol
        for symbol in api.symbols()
        if surface.is_public(symbol) and _may_hold_natives(api, symbol)
    }
    request = {
        "packages": api.packages,
        "roots": import_roots(root, api),
        "objects": {
            path: [surface.name(symbol), path]
            for path, symbol in wanted.items()
            if surface.is_public(symbol) or not symbol.doc_complete
        },
        "holders": {name: _known_names(api, holder) for name, holder in holders.items()},
    }
    answer = _ask(python, request)
    if "failure" in answer and "failure" not in (installed := _ask(python, {**request, "roots": []})):
        notify(f"--inspect used the installed package, as the checkout does not import: {answer['failure']}")
        answer = installed
    if "failure" in answer:
        notify(f"--inspect found nothing, as the package does not import under {python}: {answer['failure']}")
        return []
    attachments = []
    for item in answer["found"]:
        known = wanted.get(item["name"]) if "holder" not in item else None
        symbol = known or holders[item["holder"]]
        written = read_written(f"f{item['signature']}") if item.get("signature") else None
        doc = Text.derived(item["doc"].encode(errors="replace").decode(), symbol.position).clean()
        target = symbol.id if known else f"{symbol.id}.{item['name']}".replace(":.", ":")
        attachments.append(
            Attachment(
                target=target,
                position=symbol.position,
                doc=doc,
                is_complete=True,
                kind=item["kind"],
                signature=written.signature if written else None,
            )
        )
    return attachments


def _is_native(symbol: Symbol) -> bool:
    is_made = symbol.kind == "attribute" and symbol.call is not None and "." not in symbol.qualname
    return symbol.position.file.endswith(".pyi") or "native" in symbol.traits or is_made


def _may_hold_natives(api: Api, symbol: Symbol) -> bool:
    """Whether a class or module may have members at run time that its source does not show."""
    top = symbol.module.partition(".")[0] + "."
    if symbol.kind == "class":
        return "native" in symbol.traits or any(name.startswith(top) for name in api.unknown_bases(symbol))
    if symbol.kind != "module":
        return False
    space = api.namespaces[symbol.module]
    names = [space.names.get(name) for name in space.starred()]
    return space.is_open or any(
        binding is None or (isinstance(binding, Unknown) and binding.name.startswith(top)) for binding in names
    )


def _known_names(api: Api, holder: Symbol) -> list[str]:
    if holder.kind == "class":
        return list(api.members(holder))
    return [name for name, binding in api.namespaces[holder.module].names.items() if isinstance(binding, Symbol)]


def _ask(python: str, request: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch, as_file(files("refwright.runtime") / "run_time_probe.py") as script:
        # A copy, so that refwright's own modules are not beside the script and on its path.
        shutil.copy(script, Path(scratch, "_refwright_inspector.py"))
        Path(scratch, "request.json").write_text(json.dumps(request), encoding="utf-8")
        try:
            done = subprocess.run(
                [python, "-B", "-W", "ignore", "_refwright_inspector.py"],
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return {"failure": f"it took more than {_SECONDS} s"}
        if not (answer := Path(scratch, "answer.json")).is_file():
            return {"failure": f"the process ended with status {done.returncode}"}
        return dict(json.loads(answer.read_text(encoding="utf-8")))
