"""The commands and their options."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from refwright.source.diagnostics import suggestion, unknown_rule
from refwright.source.version import VERSION

_COMMANDS = {
    "build": "write the documentation site",
    "serve": "build the site, serve it on this machine, and rebuild it as files change",
    "migrate": "list all that a build leaves out, with what to do about it",
    "check": "hold the docs against the code",
    "coverage": "say how much of the public API is described, published and shown by example",
    "test": "run the examples, each in a process of its own",
    "diff": "say what has become of the public API and its docs since a commit",
    "export": "print the whole API as JSON or Markdown",
    "show": "print one entry",
    "rule": "list the rules of check, or explain one",
    "completion": "print the script with which a shell completes these commands",
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments of a call. A wrong one ends the process with status 2."""
    parser, commands = _parsers()
    if argv and argv[0] in commands:
        # Unlike the plain parse, this lets PATH follow an option.
        arguments = commands[argv[0]].parse_intermixed_args(argv[1:])
        arguments.command = argv[0]
        return arguments
    if argv and not argv[0].startswith("-"):
        parser.error(f"unknown command '{argv[0]}'{suggestion(argv[0], commands)}")
    return parser.parse_args(argv)


def given_path(root: Path, written: str) -> Path:
    """A file that lies outside the project as often as in it. It is looked for from the root, then from here."""
    path = Path(os.path.expanduser(written))
    return root / path if os.path.exists(root / path) else path


def completion_script(shell: str) -> str:
    """What a shell reads to complete the commands, options, formats and paths."""
    import shtab

    parser, commands = _parsers()
    for action in (action for command in commands.values() for action in command._actions):
        if action.metavar in ("DIR", "EXE", "FILE", "PATH", "SITE"):
            setattr(action, "complete", shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE)  # noqa: B010
    return shtab.complete(parser, shell)


def _parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    description = "API documentation from source, without importing the project."
    parser = argparse.ArgumentParser(prog="refwright", description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"refwright {VERSION}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands = {
        name: subparsers.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.", allow_abbrev=False)
        for name, text in _COMMANDS.items()
    }
    commands["show"].add_argument("name", metavar="NAME", help="a dotted name, or the end of one")
    commands["export"].add_argument(
        "--format", choices=["json", "markdown"], default="json", help="the output's format"
    )
    commands["serve"].add_argument("--port", type=_port, default=8000, help="0 takes any free one (default: 8000)")
    build = commands["build"].add_argument
    build("-o", "--output", metavar="DIR", help="where to write the site (default: site)")
    build("--strict", action="store_true", default=None, help="exit with status 1 if there are problems")
    build("--versions", action="append", metavar="PATTERN", help="also build these tags or branches (repeatable)")
    build("--fail-on-loss", action="store_true", help="exit with status 1 if anything is left out")
    build("--fetch-inventories", action="store_true", help="download and cache other projects' objects.inv")
    for name in ("build", "serve"):
        commands[name].add_argument(
            "--run", action="store_true", help="execute notebooks, gallery scripts, plots and exec fences"
        )
    migrate = commands["migrate"].add_argument
    migrate("--against", metavar="SITE", help="a built site or an objects.inv, whose addresses should keep working")
    migrate("--write", action="store_true", help="add the suggested settings to the project's")
    migrate("--format", choices=["text", "json"], default="text", help="the output's format")
    check = commands["check"].add_argument
    for option, text in (("--select", "the rules to run (default: default)"), ("--ignore", "the rules not to run")):
        check(
            option, action="extend", type=_rules, metavar="RULES", help=f"{text}; names, 'default' or 'all', by commas"
        )
    check("--fix", action="store_true", help="rename misspelt parameters and repair near-miss markup")
    check("--unsafe-fixes", action="store_true", help="like --fix, and also correct defaults and add missing options")
    check("--baseline", metavar="FILE", help="report only the findings that this file does not hold")
    check("--since", metavar="REF", help="report only the findings that were not there at this commit")
    check("--update-baseline", action="store_true", help="record the findings in the baseline")
    check("--format", choices=["text", "json", "github", "sarif"], default="text", help="the output's format")
    coverage = commands["coverage"].add_argument
    coverage("--fail-under", type=_percentage, metavar="N", help="exit with status 1 if under N%% is documented")
    coverage("--format", choices=["text", "json", "markdown"], default="text", help="the output's format")
    test = commands["test"].add_argument
    test("-k", action="append", default=[], dest="patterns", metavar="GLOB", help="run only these names (repeatable)")
    test("--timeout", type=_seconds, metavar="S", help="how long one example may take (default: 60)")
    test("--update", action="store_true", help="rewrite the expected lines that are wrong")
    test("--watch", action="store_true", help="keep the project loaded, and rerun what is edited")
    test("--cpp", action="store_true", help="compile the code in C++ comments, in place of running the Python")
    test("--notebooks", action="store_true", help="also run notebooks and gallery scripts")
    test("--conftest", action="store_true", help="honour doctest_namespace and the autouse fixtures of conftest.py")
    test("--strict", action="store_true", dest="is_strict", help="compare seeded values, and refuse coarse rounding")
    test("--shard", type=_shard, default=slice(None), metavar="I/N", help="run the I-th of N equal parts")
    test("--format", choices=["text", "json", "junit"], default="text", help="the output's format")
    diff = commands["diff"].add_argument
    diff("ref", metavar="REF", help="a commit, branch or tag")
    diff("--format", choices=["text", "json", "markdown"], default="text", help="the output's format")
    commands["completion"].add_argument("shell", choices=["bash", "fish", "zsh"], help="the shell")
    commands["rule"].add_argument("name", nargs="?", metavar="NAME", help="a rule's name")
    for name, command in commands.items():
        if name in ("rule", "completion"):
            continue
        add = command.add_argument
        add("path", nargs="?", default=".", metavar="PATH", help="the project's root, where relative paths start")
        add("--config", metavar="FILE", help="take the settings from this file, which may lie anywhere")
        add("--package", action="append", metavar="DIR", help="a Python package or subpackage (repeatable)")
        add("--docs", metavar="DIR", help="a folder of reST or Markdown pages")
        add("--headers", action="append", metavar="DIR", help="C or C++ headers to document (repeatable)")
        add("--operators", action="append", metavar="PATH", help="a file or folder with operator schemas (repeatable)")
        add("--include-dir", action="append", metavar="DIR", help="where #include looks; not documented (repeatable)")
        add("--inspect", action="store_true", help="import the package, in another process, for what cannot be read")
        add(
            "--python",
            metavar="EXE",
            help="the interpreter of the project's environment (default: the active one, else .venv or venv)",
        )
        add("--cache-dir", metavar="DIR", help="where to keep the cache (default: .refwright_cache)")
        add("--no-cache", action="store_true", default=None, help="neither read nor write the cache")
        add("-j", "--jobs", type=_count, metavar="N", help="how many processes to use (default: all cores)")
    return parser, commands


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of 1 or more")
    return int(text)


def _rules(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if fault := unknown_rule(names):
        raise argparse.ArgumentTypeError(fault)
    return names


def _percentage(text: str) -> float:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?%?", text) or float(text.rstrip("%")) > 100:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 to 100")
    return float(text.rstrip("%"))


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds above 0")
    return float(text)


def _shard(text: str) -> slice:
    match = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not like 2/4, with parts that count from 1")
    return slice(int(match[1]) - 1, None, int(match[2]))


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"'{text}' is not a port number")
    return int(text)
