"""Which tool a project's notebooks are written for, and what that tool shows of a cell."""

from typing import Any, Literal, NamedTuple

from refwright.model.notebook import Notebook, NotebookCell, table_in
from refwright.model.options import DocsOptions

Tool = Literal["myst-nb", "nbsphinx", "mkdocs-jupyter", "mkdocs"]
"""``mkdocs`` stands for the plugins that hand the prose to MkDocs' own Markdown."""
Showing = Literal["shown", "folded", "removed"]


class Look(NamedTuple):
    """What a reader gets of one cell."""

    whole: Showing = "shown"
    code: Showing = "shown"
    outputs: Showing = "shown"
    removed_streams: frozenset[str] = frozenset()
    has_line_numbers: bool = False
    prompt: str = "Show the {type}"
    """The label of what is folded."""


def tool_of(options: DocsOptions) -> Tool:
    """The tool. A project that names none gets MyST, like its Markdown pages."""
    if options.tool == "mkdocs":
        return "mkdocs-jupyter" if "mkdocs-jupyter" in options.values["plugins"] else "mkdocs"
    return "nbsphinx" if options.uses("nbsphinx") else "myst-nb"


def look_of(options: DocsOptions, tool: Tool, notebook: Notebook, cell: NotebookCell) -> Look:
    """What the cell's tags and metadata, and the project's settings, ask for."""
    if tool == "nbsphinx":
        return Look(whole="removed" if cell.metadata.get("nbsphinx") == "hidden" else "shown")
    if tool == "mkdocs-jupyter":
        return _of_mkdocs_jupyter(options.values["plugins"]["mkdocs-jupyter"], cell)
    return _of_myst_nb(options, notebook, cell)


def _of_myst_nb(options: DocsOptions, notebook: Notebook, cell: NotebookCell) -> Look:
    tags = {tag.replace("_", "-") for tag in cell.tags}

    def setting(name: str) -> Any:
        tables = (table_in(cell.metadata, "mystnb"), table_in(notebook.metadata, "mystnb"))
        return next((table[name] for table in tables if name in table), options.values.get(f"nb_{name}"))

    def showing(part: str, *, is_removed: bool = False) -> Showing:
        if is_removed or f"remove-{part}" in tags:
            return "removed"
        return "folded" if f"hide-{part}" in tags else "shown"

    streams = {name for name in ("stdout", "stderr") if f"remove-{name}" in tags}
    if str(setting("output_stderr")).startswith("remove"):
        streams.add("stderr")
    return Look(
        whole=showing("cell"),
        code=showing("input", is_removed=bool(setting("remove_code_source"))),
        outputs=showing("output", is_removed=bool(setting("remove_code_outputs"))),
        removed_streams=frozenset(streams),
        has_line_numbers=bool(setting("number_source_lines")),
        prompt=str(setting("code_prompt_show") or Look().prompt),
    )


def _of_mkdocs_jupyter(plugin: dict[str, Any], cell: NotebookCell) -> Look:
    def showing(setting: str) -> Showing:
        listed = table_in(plugin, "remove_tag_config").get(setting)
        is_removed = isinstance(listed, list) and any(tag in listed for tag in cell.tags)
        return "removed" if is_removed else "shown"

    has_no_input = plugin.get("no_input") or plugin.get("show_input") is False
    return Look(
        whole=showing("remove_cell_tags"),
        code="removed" if has_no_input else showing("remove_input_tags"),
        outputs=showing("remove_all_outputs_tags"),
    )
