"""``pytest --refwright``. pytest loads this wherever refwright is installed, so all else is imported on demand."""

from collections.abc import Generator

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds the options."""
    group = parser.getgroup("refwright")
    group.addoption("--refwright", action="store_true", help="also run the examples of docstrings and pages")
    group.addoption("--refwright-python", metavar="EXE", help="the interpreter for them (default: pytest's own)")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """Adds the examples to what the session collects."""
    report = yield
    if isinstance(collector, pytest.Session) and collector.config.getoption("refwright"):
        from refwright.cli.pytest_items import example_items

        report.result += example_items(collector)
    return report
