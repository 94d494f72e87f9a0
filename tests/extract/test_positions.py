import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refwright.extract.python.module import read_module
from refwright.extract.python.syntax import Source
from refwright.source.files import Files
from refwright.source.text import Position, Text

from support import write

PIECES = st.lists(st.sampled_from(["a", " ", "图", r"\n", r"\\", r"\x41", r"\N{EM DASH}", r"\'", r"\"", r"\d", "#"]))
LITERALS = st.builds(
    lambda prefix, quote, pieces: prefix + quote + "".join(pieces) + "z" + quote,
    st.sampled_from(["", "r", "u", "R"]),
    st.sampled_from(["'", '"', "'''", '"""']),
    PIECES,
)


@given(st.lists(LITERALS, min_size=1, max_size=3), st.sampled_from([" ", "\n  ", "  # it's\n"]))
def test_a_string_literal_maps_to_its_source(literals, gap):
    code = f"名 = ({gap.join(literals)})"
    source = Source(Text.written(code, Position("f.py")))
    node = source.tree.body[0].value
    text = source.string(node)
    assert text.value == ast.literal_eval(node)
    offsets = [offset for offset, character in enumerate(text.value) if character in "z图"]
    for position in map(text.position, offsets):
        assert source.lines[position.line - 1][position.column - 1] in "z图"
    assert len(set(map(text.position, offsets))) == len(offsets)


SOURCE = '''class 图:
    def size(self, 宽=1):
        """Gives the \\t size.

        Then more.
        """
'''


@pytest.mark.parametrize(
    "data",
    [SOURCE.encode(), SOURCE.replace("\n", "\r\n").encode("utf-8-sig"), SOURCE.replace("\n", "\r").encode()],
    ids=["plain", "windows", "old-mac"],
)
def test_positions_count_characters_of_the_real_file(tmp_path, data):
    module = read_module(Files(write(tmp_path, {"m.py": data})), "m", ("m.py",))
    method = module.symbol.members["图"].members["size"]
    assert method.signature.parameters[0].position == Position("m.py", 2, 20)
    assert method.doc.position(method.doc.value.index("size")) == Position("m.py", 3, 25)
    assert method.doc.position(method.doc.value.index("more")) == Position("m.py", 5, 14)


def test_a_coding_line_is_obeyed(tmp_path):
    files = Files(write(tmp_path, {"m.py": '# coding: gbk\n"""图像."""'.encode("gbk")}))
    assert read_module(files, "m", ("m.py",)).symbol.doc.value == "图像."
