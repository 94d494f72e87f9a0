import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebook_files import code, notebook, prose, shown

from refwright.markup.notebooks.ipynb import read_ipynb
from refwright.markup.notebooks.magics import cell_language, without_magics
from refwright.markup.notebooks.myst import read_myst
from refwright.markup.notebooks.percent import read_percent
from refwright.source.files import Unreadable
from refwright.source.text import Position, Text


def text_of(value):
    return Text.written(value.decode() if isinstance(value, bytes) else value, Position("file"))


def outline(read):
    return [
        (cell.kind, cell.source.value.strip(), *sorted(cell.tags)) for cell in read.cells if cell.source.value.strip()
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text('ab "\\\n\té𝛼:[],', max_size=20), max_size=4),
    st.sampled_from([None, 0, 2]),
    st.booleans(),
    st.booleans(),
)
def test_each_letter_of_a_cell_knows_its_place_however_the_json_is_laid_out(sources, indent, is_ascii, is_whole):
    cells = [prose(source) | ({"source": source} if is_whole else {}) for source in sources]
    written = json.dumps({"cells": cells}, indent=indent, ensure_ascii=is_ascii)
    read = read_ipynb(text_of(written))
    assert [cell.source.value for cell in read.cells] == sources
    for cell in read.cells:
        for offset, letter in enumerate(cell.source.value):
            place = cell.source.position(offset)
            assert written.split("\n")[place.line - 1][place.column - 1] in (letter, "\\")


def test_a_key_named_source_elsewhere_is_not_taken_for_a_cell():
    cell = code("real = 1", shown({"application/json": {"source": "other"}}), source=["decoy"])
    (read,) = read_ipynb(text_of(data := notebook(cell))).cells
    assert "real = 1" in data.decode().split("\n")[read.source.position(0).line - 1]


def test_what_python_writes_and_strict_json_forbids_is_read():
    cell = code("a\r\nb\ud83d", shown({"application/json": {"loss": float("nan")}}))
    (read,) = read_ipynb(text_of(notebook(cell))).cells
    assert read.source.value == "a\nb?"
    assert "NaN" in read.outputs[0].texts["application/json"]


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        ('{\n"cells": [\n{"cell_type" "code"}]}', 3, "not valid JSON: Expecting ':' delimiter"),
        ('{\n"cells": [\n<<<<<<< HEAD\n]}', 3, "merge conflict"),
        ("version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS"),
        ("", 1, "it is empty"),
        ("[]", 1, "not a notebook"),
        ('{"cells": [{"cell_type": "code", "source": 3}]}', 1, "cells[0].source"),
        ('{"worksheets": [], "nbformat": 3}', 1, "old format"),
    ],
)
def test_a_file_that_is_no_notebook_is_refused_with_the_cause(written, line, cause):
    with pytest.raises(Unreadable) as error:
        read_ipynb(text_of(written))
    assert error.value.diagnostic.position.line == line
    assert cause in str(error.value)


def test_myst_is_cut_at_its_own_cells_and_not_at_those_that_it_quotes():
    read, faults = read_myst(
        text_of(
            "---\nmystnb: {execution_mode: force}\n---\n# Title\n````md\n```{code-cell}\nquoted\n```\n````\n"
            "```{code-cell} ipython3\n:tags: [a, b]\n\nx = 1\n```\n"
            '+++ {"tags": ["c"]}\nText\n'
            "~~~{code-cell}\n---\ntags:\n  - d\n---\ny = 2\n~~~\n```{raw-cell}\n<b>\n```\n"
        )
    )
    assert not faults
    assert read.metadata == {"mystnb": {"execution_mode": "force"}}
    assert outline(read)[1:] == [
        ("code", "x = 1", "a", "b"),
        ("markdown", "Text", "c"),
        ("code", "y = 2", "d"),
        ("raw", "<b>"),
    ]


def test_options_that_are_not_yaml_are_reported_at_their_cell():
    read, (fault,) = read_myst(text_of("Text\n\n```{code-cell}\n:tags: [a\nx = 1\n```\n"))
    assert fault.position.line == 4
    assert outline(read)[1] == ("code", "x = 1")


@pytest.mark.parametrize(
    "script",
    [
        "# ---\n# jupyter:\n#   a: 1\n# ---\n\n# %% [markdown]\n# # Title\n#\n# Text\n\n"
        "# %%\n# %time f()\n# Note\nx = 1\n",
        '# %% [md]\n"""\n# Title\n\nText\n"""\n# %% A title\n# %time f()\n# Note\nx = 1',
        "# # Title\n#\n# Text\n\n# %time f()\n# Note\nx = 1\n",
        "# # Title\n#\n# Text\n\n# +\n# %time f()\n# Note\nx = 1\n# -\n",
    ],
)
def test_the_scripts_of_jupytext(script):
    read, _ = read_percent(text_of(script))
    assert outline(read) == [("markdown", "# Title\n\nText"), ("code", "%time f()\n# Note\nx = 1")]


@pytest.mark.parametrize(
    ("cell", "plain"),
    [
        ("%matplotlib inline\nx = 1", "...\nx = 1"),
        ("%%time\nx = 1", "...\nx = 1"),
        ("%time x = f(1)", "x = f(1)"),
        ("if a:\n    !pip install 'b \\\n    c\nd", "if a:\n    ...\nd"),
        ("files = !ls (\nbest = %timeit -o f()", "files = ...\nbest = ..."),
        ("np.sum?\n??np.sum", "...\n..."),
        ("pip install a\npip = 1", "...\npip = 1"),
        ("x = (a\n     % b\n     != c)", None),
        ("x = a \\\n    % b", None),
        ("x = '''\n%keep\n!keep\n'''", None),
        ("x %= 2\ny = a % b  # (\nz = a != b", None),
    ],
)
def test_magics_are_set_aside_and_python_that_looks_like_one_is_not(cell, plain):
    assert without_magics(text_of(cell)).value == (plain or cell)


@pytest.mark.parametrize(
    ("cell", "language"),
    [("%%bash\nls", "bash"), ("%%capture\nx", "python"), ("%%writefile a.py\nx", "python"), ("%%own\nx", "text")],
)
def test_a_cell_magic_decides_the_language(cell, language):
    assert cell_language(cell) == language
