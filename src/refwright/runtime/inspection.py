"""``--inspect``: asks a separate process, which imports the package, for what could not be read."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from refwright.api.constructors import constructor
from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.api.public import Surface
from refwright.api.signatures import read_written
from refwright.evaluate.attach import Attachment
from refwright.model.symbols import Signature, Symbol
from refwright.runtime.interpreter import import_roots
from refwright.source.text import Text

_SECONDS = 600


def inspect_project(
    root: Path, python: str, notify: Callable[[str], None], api: Api, surface: Surface
) -> list[Attachment]:
    """The run-time docstrings and signatures of what lacks them. A failure is reported and changes nothing."""
    wanted = {symbol.path: symbol for symbol in api.symbols() if _is_wanted(api, surface, symbol)}
    holders = {
        surface.name(symbol): symbol
        for symbol in api.symbols()
        if symbol.kind == "class" or (surface.is_public(symbol) and _may_hold_natives(api, symbol))
    }
    request = {
        "packages": api.packages,
        "roots": import_roots(root, api),
        "objects": {
            path: {"names": [surface.name(symbol), path], "imports": _is_worth_importing(api, symbol)}
            for path, symbol in wanted.items()
        },
        "holders": {
            name: {
                "known": _known_names(api, holder),
                "is_native": surface.is_public(holder) and _may_hold_natives(api, holder),
            }
            for name, holder in holders.items()
        },
    }
    answer = _ask(python, request)
    if "failure" in answer and "failure" not in (installed := _ask(python, {**request, "roots": []})):
        notify(f"--inspect used the installed package, as the checkout does not import: {answer['failure']}")
        answer = installed
    if "failure" in answer:
        notify(f"--inspect found nothing, as the package does not import under {python}: {answer['failure']}")
        return []
    attachments: list[Attachment] = []
    for item in answer["found"]:
        if "holder" in item:
            attachments.append(_new_member(holders[item["holder"]], item))
        else:
            attachments += _filled(api, wanted[item["name"]], item)
    return attachments


def _new_member(holder: Symbol, item: dict[str, str]) -> Attachment:
    target = f"{holder.id}.{item['name']}".replace(":.", ":")
    return Attachment(target, holder.position, _doc(item, holder), kind=item["kind"], signature=_signature(item))


def _filled(api: Api, symbol: Symbol, item: dict[str, str]) -> Iterator[Attachment]:
    """What an answer adds to a symbol."""
    doc = _doc(item, symbol) if _lacks_text(api, symbol) else None
    signature = _signature(item)
    if doc or (signature and symbol.kind == "attribute" and item["kind"] == "function"):
        is_complete = bool(doc) or symbol.doc_complete
        yield Attachment(symbol.id, symbol.position, doc, is_complete, kind=item["kind"], signature=signature)
    if signature and _lacks_constructor(api, symbol):
        yield Attachment(f"{symbol.id}.__init__", symbol.position, None, kind="function", signature=signature)


def _doc(item: dict[str, str], place: Symbol) -> Text | None:
    return Text.derived(item["doc"].encode(errors="replace").decode(), place.position).clean() if item["doc"] else None


def _signature(item: dict[str, str]) -> Signature | None:
    written = read_written(f"f{item['signature']}") if item["signature"] else None
    return written.signature if written else None


def _is_wanted(api: Api, surface: Surface, symbol: Symbol) -> bool:
    if symbol.kind == "attribute" and "." in symbol.qualname and (symbol.annotation or "instance" in symbol.traits):
        return False  # A field's value in the class is only its default.
    if not symbol.doc_complete:
        return True
    if not surface.is_public(symbol):
        return False
    if symbol.kind == "attribute":
        return symbol.call is not None or _is_native(symbol)
    return _lacks_text(api, symbol) or _lacks_constructor(api, symbol)


def _is_worth_importing(api: Api, symbol: Symbol) -> bool:
    """Whether the source shows that something is hidden. If not, a module that nothing else loads stays unloaded.

    Importing a script may start it.
    """
    cls = symbol if symbol.kind == "class" else api.parent(symbol)
    has_unread_base = cls is not None and cls.kind == "class" and bool(api.foreign_bases(cls))
    is_made = symbol.kind == "attribute" and "." not in symbol.qualname and not symbol.doc
    return not symbol.doc_complete or _is_native(symbol) or is_made or has_unread_base


def _lacks_text(api: Api, symbol: Symbol) -> bool:
    return not symbol.doc_complete or not api.view(symbol).described_by.doc


def _lacks_constructor(api: Api, symbol: Symbol) -> bool:
    return symbol.kind == "class" and not api.is_enum(symbol) and not constructor(api, symbol).signatures


def _is_native(symbol: Symbol) -> bool:
    return symbol.position.file.endswith(".pyi") or "native" in symbol.traits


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
