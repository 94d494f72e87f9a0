"""An edited header is read alone if no other file can notice. The result is that of reading them all in order."""

import pytest

from refwright.extract.cpp.headers import read_headers
from refwright.model.cpp import HeaderOptions
from refwright.pipeline import header_code
from refwright.runtime.cache import Cache
from refwright.runtime.pool import Pool
from refwright.source.files import Files

from support import write

FILES = {
    "base.h": "/// Holds heat.\nstruct Brick { int width; };\nstruct Tile { int depth; };\n",
    "kiln.h": """
        #ifndef KILN_H
        #define KILN_H
        #include "base.h"
        #define SHELVES 3
        /// Bakes.
        struct Kiln : Brick { void fire(int hours = SHELVES); };
        #endif
        """,
    "rows.h": "/// Counts.\nint count();\n",
    "shop.h": '#include "kiln.h"\nvoid open(int shelves = SHELVES);\nstruct Shop {\n#include "rows.h"\n};\n',
}
OPTIONS = HeaderOptions(("kiln.h", "rows.h", "shop.h"), (".",))


@pytest.mark.parametrize(
    ("old", "new", "is_read_alone"),
    [
        ("/// Bakes.", "/// Bakes\n        /// pots.", True),
        ("void fire(", "void cool(); void fire(", True),
        ("void fire(", "void fire((", True),
        ("SHELVES 3", "SHELVES 4", False),
        ("Kiln : Brick", "Kiln : Tile", False),
        ('#include "base.h"', '#include  "base.h"', False),
        ("/// Bakes.", '#include "rows.h"', False),
        ("/// Bakes.", "#if __has_include(<rows.h>)\n#endif", False),
        ("/// Holds heat.", "/// Keeps heat.", False),
        ("/// Counts.", "/// Counts twice.", False),
    ],
)
def test_an_edit(tmp_path, monkeypatch, old, new, is_read_alone):
    cache, whole_readings = Cache(None), []
    header_code.read_cached_headers(Files(write(tmp_path, FILES)), OPTIONS, cache, Pool(1))
    write(tmp_path, {name: text.replace(old, new) for name, text in FILES.items()})
    monkeypatch.setattr(header_code, "read_headers", lambda *given: whole_readings.append(1) or read_headers(*given))
    headers, _ = header_code.read_cached_headers(Files(tmp_path), OPTIONS, cache, Pool(1))
    assert headers == read_headers(Files(tmp_path), OPTIONS, None).headers(OPTIONS)
    assert (not whole_readings) == is_read_alone


@pytest.mark.parametrize(
    "text",
    [
        'const char *usage = R"(\n#define SHELVES 9\n)";\n',
        '/// Waits for its function.\n#include "base.h"\nvoid rest();\n',
        '/// \\defgroup clay Clay\n/// @{\n#include "base.h"\nvoid knead();\n/// @}\n',
    ],
)
def test_a_tail_that_is_not_independent_is_read_where_it_stands(tmp_path, text):
    files = Files(write(tmp_path, FILES | {"kiln.h": text}))
    assert read_headers(files, OPTIONS).headers(OPTIONS) == read_headers(files, OPTIONS, None).headers(OPTIONS)


@pytest.mark.parametrize(
    ("last", "hours", "readings"),
    [
        ("struct Brick { int width; };", "2", 1),
        ("#define SLOW\nstruct Brick { int width; };", "9", 2),
        ("#ifndef LATER\n#define SLOW\n#endif\nstruct Brick { int width; };", "9", 2),
        ('#include "rows.h"\nstruct Brick { int width; };', "2", 2),
    ],
)
def test_a_long_list_of_includes_is_followed_last_unless_that_would_matter(tmp_path, last, hours, readings):
    listed = {f"ops/op{number}.h": f"int op{number}();\n" for number in range(150)} | {"ops/last.h": last}
    kiln = '#include "ops.h"\n#define LATER\nstruct Kiln : Brick {};\n'
    kiln += "#ifdef SLOW\nvoid fire(int hours = 9);\n#else\nvoid fire(int hours = 2);\n#endif\n"
    files = {"ops.h": "".join(f"#include <{name}>\n" for name in listed), "kiln.h": kiln, "rows.h": FILES["rows.h"]}
    files, options = Files(write(tmp_path, files | listed)), HeaderOptions(("kiln.h", "rows.h"), (".",))
    spreads = []

    def spread(work, tasks, meanwhile):
        spreads.append(meanwhile())
        return map(work, tasks)

    headers = read_headers(files, options, spread).headers(options)
    symbols = {symbol.name: symbol for symbol in headers.symbols}
    assert (symbols["fire"].parameters[0].default, len(spreads)) == (hours, readings)
    assert "Brick::width" in symbols
    in_order = read_headers(files, options, None).headers(options)
    assert (headers.symbols, sorted(headers.files)) == (in_order.symbols, sorted(in_order.files))
