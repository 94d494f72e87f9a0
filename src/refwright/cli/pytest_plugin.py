"""``pytest --refwright``. pytest loads this wherever refwright is installed, so all else is imported on demand."""

from collections.abc import Generator

import pytest

from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = lazy_regex(r"[^:]*(\.py::\w+\.[\w.]+$|\.py::cells$|\.(md|rst|ipynb)(::|$)|\.(cc|cpp)::)")
_GIVEN = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds the options."""
    group = parser.getgroup("refwright")
    group.addoption("--refwright", action="store_true", help="also run the examples of docstrings and pages")
    group.addoption("--refwright-notebooks", action="store_true", help="like --refwright, with notebooks and galleries")
    group.addoption("--refwright-python", metavar="EXE", help="the interpreter for them (default: pytest's own)")


def pytest_configure(config: pytest.Config) -> None:
    """Takes the ids of examples out of the arguments, as pytest would look for them among a module's tests."""
    if config.getoption("refwright_notebooks"):
        config.option.refwright = True
    if config.getoption("refwright"):
        given = config.stash[_GIVEN] = list(config.args) if config.args_source == pytest.Config.ArgsSource.ARGS else []
        config.args[:] = [argument for argument in config.args if argument not in given or not _EXAMPLE.match(argument)]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """Adds the examples to what the session collects."""
    report = yield
    if isinstance(collector, pytest.Session) and collector.config.getoption("refwright"):
        from refwright.cli.pytest_items import example_items

        report.result += example_items(collector, collector.config.stash[_GIVEN])
    return report
