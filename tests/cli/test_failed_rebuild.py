"""``serve`` trusts the files that it wrote itself, but not after a build that stopped half way."""

from types import SimpleNamespace

from refwright.cli.serve import _Site
from refwright.config.settings import Settings
from refwright.pipeline.context import Context
from refwright.pipeline.page_writer import PageWriter

from support import write


def test_a_page_that_a_failed_build_changed_is_written_again(tmp_path, monkeypatch):
    root = write(tmp_path / "project", {"docs/index.md": "# Kiln\n\nIt is hot.\n"})
    context = Context.open(root, Settings(), print)
    server = SimpleNamespace(folder=tmp_path / "site", reload=lambda status: None)
    site = _Site(context, server, Settings, runs_code=False)
    site.rebuild()
    write_page = PageWriter._write

    def write_and_fail(*arguments):
        write_page(*arguments)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(PageWriter, "_write", write_and_fail)
        write(root, {"docs/index.md": "# Kiln\n\nIt is cold.\n"})
        site.rebuild()
    assert "It is cold." in (server.folder / "index.html").read_text()

    write(root, {"docs/index.md": "# Kiln\n\nIt is hot.\n"})
    site.rebuild()
    assert "It is hot." in (server.folder / "index.html").read_text()
