"""Each piece of code is both read and really run. The docstring of `f` must be the same either way."""

import inspect
import sys
import textwrap
import types

import pytest

from support import export

PRELUDE = """
import collections, copy, dataclasses, functools, inspect, os, re, sys, textwrap, types, typing
from collections.abc import Mapping
from typing import Optional, Union
def f(a, b=1):
    "A."
"""

CASES = {
    "mapping class": """
        class Sections(Mapping):
            blank = {"Notes": [], "Examples": []}
            def __init__(self, text):
                self._parts = copy.deepcopy(self.blank)
                self["Summary"] = [text]
            def __getitem__(self, key): return self._parts[key]
            def __setitem__(self, key, value): self._parts[key] = value
            def __iter__(self): return iter(self._parts)
            def __len__(self): return len(self._parts)
            def __str__(self): return "; ".join(f"{name}={len(lines)}" for name, lines in self.items())
        class Titled(Sections):
            def __str__(self): return f"{self.get('Title', 'none')} {'Notes' in self} " + super().__str__()
        Titled("x")["Notes"].append("lost")
        parsed = Titled(f.__doc__)
        parsed["Notes"] += ["a", "b"]
        f.__doc__ = str(parsed)
    """,
    "dict subclass": """
        class Table(dict):
            def __missing__(self, key): return self.setdefault(key, key.upper())
        table = Table(a="1")
        f.__doc__ = "%(a)s %(b)s" % table + str(len(table))
    """,
    "dataclass": """
        @dataclasses.dataclass
        class Row:
            name: str
            notes: list = dataclasses.field(default_factory=list)
            width: int = 4
            def __str__(self): return f"{self.name:{self.width}}|{self.notes}"
        first, second = Row("a"), Row(name="b", width=2)
        first.notes.append("n")
        f.__doc__ = f"{first} {second}" + " {} %s".format(second) % first
    """,
    "named tuple": """
        Pair = collections.namedtuple("Pair", ["name", "kind"])
        pair = Pair("x", kind="int")._replace(name="y")
        name, _ = pair
        f.__doc__ = f"{pair.kind} {name}"
    """,
    "generator": """
        def words(text):
            for word in text.split():
                yield word
            yield from ("c", "d")
        rest = words("a b")
        next(rest)
        def until(stream):
            for word in stream:
                if word == "b":
                    break
            return ",".join(stream)
        f.__doc__ = until(rest)
    """,
    "sets": """
        seen = {"a", "b"} | set("bc")
        seen.add("d")
        f.__doc__ = f"{sorted(seen - {'a'})} {set('--') in ({'-'}, {'='})} { {'x'} }"
    """,
    "list edits": """
        lines = ["", "a", "b", ""]
        del lines[0]
        lines[1:2] = ["c", "d"]
        lines += ""
        f.__doc__ = "|".join(filter(None, lines)) + max(lines, key=len).ljust(3, ".") + str(min(3, sys.maxsize))
    """,
    "exceptions": """
        def place(items, item):
            try:
                return items.index(item)
            except KeyError:
                return "key"
            except ValueError:
                return "value"
        f.__doc__ = place(["a"], "b")
    """,
    "defaults are bound early": """
        word = "early"
        def say(text=word + "!"): return text
        makers = []
        for word in ("x", "late"):
            makers.append(lambda word=word: word)
        f.__doc__ = say() + makers[0]()
    """,
    "nonlocal": """
        def count():
            total = 0
            def add():
                nonlocal total
                total += 2
            add()
            return total
        f.__doc__ = str(count())
    """,
    "introspection": """
        def hint(text):
            def mark(function):
                function.hint = text
                return function
            return mark
        class Base:
            def set_a(self, value): "Of the base."
        class Shape(Base):
            def set_a(self, size): ...
            @hint("hinted")
            def set_b(self, x, *, y): ...
        def line(name):
            method = getattr(Shape, name)
            count = len(inspect.signature(method).parameters)
            return f"{inspect.getdoc(method)} {getattr(method, 'hint', '-')} {count} {method.__code__.co_varnames[1]}"
        f.__doc__ = "; ".join(line(name) for name in dir(Shape) if name.startswith("set_"))
    """,
    "subclass hook": """
        class Base:
            def __init_subclass__(cls, note="none"):
                cls.__doc__ += f" {cls.__name__} has {note}."
        class f(Base, note="one"): "A."
    """,
    "abstract classes": """
        import abc
        class Unchecked:
            @abc.abstractmethod
            def fire(self): ...
        class Base(Unchecked, abc.ABC):
            @abc.abstractmethod
            def cool(self): ...
        class Half(Base):
            def fire(self): ...
        class Whole(Half):
            def cool(self): ...
        f.__doc__ = " ".join(str(inspect.isabstract(each)) for each in (Unchecked, Base, Half, Whole, f))
    """,
    "an object that gathers fragments": """
        class Filler:
            def __init__(self): self.parts = {}
            def add(self, **parts): self.parts.update(parts)
            def __call__(self, function):
                function.__doc__ %= self.parts
                return function
        fill = Filler()
        fill.add(a="B")
        @fill
        def f(): "%(a)s."
    """,
    "a helper that is deleted": """
        def _extend(): f.__doc__ += " B."
        _extend()
        del _extend
    """,
    "an unset variable": 'f.__doc__ += "B." if os.environ.get("REFWRIGHT_NEVER_SET", False) else "C."',
    "types": 'f.__doc__ = f"{Optional[float]} {dict[str, list[int]]} {int | None} {int} {typing.Literal[1]}"',
    "a replacing function": 'f.__doc__ = re.sub("[A-Z]", lambda match: match[0].lower(), f.__doc__)',
    "wrapping": 'f.__doc__ = textwrap.fill("one two three", width=8, subsequent_indent="> ")',
    "a cached function": 'def _g(): "G."\nf = functools.lru_cache(maxsize=None)(_g)',
    "results that are kept, and asked for": """
        _BY_WIDTH: dict[int, dict] = {}
        def _fill(g):
            width = len(g.__name__)
            try:
                table = _BY_WIDTH[width]
            except KeyError:
                _BY_WIDTH[width] = table = {}
                for key in "ab":
                    table[key] = key * width
            g.__doc__ = g.__doc__ % table
            return g
        @_fill
        def e(): "%(b)s."
        @_fill
        def f(): "%(a)s."
    """,
    "results that are kept, and tested for": """
        _KEPT = {}
        def _text(word):
            if word not in _KEPT:
                _KEPT[word] = word.upper()
            return _KEPT[word]
        f.__doc__ = _text("b") + _text("b")
    """,
    "a table whose items are its attributes": """
        class Bunch(dict):
            def __init__(self, **items):
                dict.__init__(self, items)
                self.__dict__ = self
            def __setitem__(self, key, text):
                dict.__setitem__(self, key, text.upper())
        _texts = Bunch(a="a")
        _texts["b"] = "b"
        _texts.c = "c"
        f.__doc__ = _texts.b + "".join(text for _, text in _texts.items())
    """,
    "a bound method": 'class C:\n    def draw(self): "Draws."\n_c = C()\nf = _c.draw',
    "a generated global": """
        def _make(name):
            def made(): ...
            made.__doc__ = f"Is {name}."
            return made

        for _name in ["f"]:
            globals()[_name] = _make(_name)
    """,
}


@pytest.mark.parametrize("code", CASES.values(), ids=CASES)
def test_the_docstring_is_the_one_at_run_time(tmp_path, monkeypatch, code):
    code = textwrap.dedent(code)
    redefines = any(line.startswith(("f = ", "for _name")) for line in code.splitlines())
    source = (PRELUDE.partition("def f")[0] if redefines else PRELUDE) + code
    real = types.ModuleType("pkg")
    monkeypatch.setitem(sys.modules, "pkg", real)
    exec(source, vars(real))
    symbol = export(tmp_path, {"pkg/__init__.py": source})["pkg.f"]
    assert real.f.__doc__ != "A."
    assert (symbol["doc"], symbol["doc_complete"]) == (inspect.cleandoc(real.f.__doc__), True)


DOUBTFUL = {
    "a helper without arguments": "def extend():\n    for x in unknown():\n        f.__doc__ += x\nextend()",
    "a loop over functions": """
        def extend():
            while unknown(): ...
            for g in (f,):
                g.__doc__ = ""
        extend()
    """,
    "a table that counts calls": """
        _CALLS = {}
        def number(word):
            _CALLS[word] = _CALLS.get(word, 0) + 1
            return str(_CALLS[word])
        f.__doc__ = number("a")
    """,
    "a table that another function fills": """
        _TEXTS = {}
        def add(key):
            _TEXTS[key] = "B."
        def text(key):
            if key in _TEXTS:
                return _TEXTS[key]
            return "C."
        f.__doc__ = text("a")
    """,
    "an item under an unknown key, which may be the attribute": """
        class Bunch(dict):
            def __init__(self):
                self.__dict__ = self
        _texts = Bunch()
        _texts["a"] = "B."
        _texts[unknown()] = "C."
        f.__doc__ = _texts.a
    """,
    "a half-built object": """
        class Parsed:
            def __init__(self):
                self.lines = ["A."]
                self.read()
            def read(self):
                while unknown(): ...
                self.lines.append("B.")
        f.__doc__ = Parsed().lines[0]
    """,
    "a table passed on in a skipped branch": """
        def text():
            lines = ["A."]
            if unknown():
                fill(lines)
            return "".join(lines)
        f.__doc__ = text()
    """,
    "the later lines of an unknown text": 'f.__doc__ += "".join(str(unknown()).splitlines()[2:])',
    "the later letters of an unknown text": 'f.__doc__ += f"{unknown()}"[2:]',
    "all but the last line, which is unknown": 'f.__doc__ = "".join(f"A.\\n{unknown()}".splitlines()[:-1])',
    "a line that an unknown text may have": """
        try:
            f.__doc__ += f"{unknown()}".splitlines()[2]
        except IndexError:
            pass
    """,
    "a variable that every machine sets": 'f.__doc__ += os.environ.get("HOME", "")',
    "a switch is taken to be off": 'f.__doc__ = "B." if unknown.settings["fancy"] else "A."',
    "subclasses may not be imported yet": "class B: ...\nf.__doc__ += ''.join(c.__name__ for c in B.__subclasses__())",
}


@pytest.mark.parametrize("code", DOUBTFUL.values(), ids=DOUBTFUL)
def test_what_may_differ_at_run_time_is_marked(tmp_path, code):
    symbol = export(tmp_path, {"pkg/__init__.py": PRELUDE + textwrap.dedent(code)})["pkg.f"]
    assert (symbol["doc"], symbol["doc_complete"]) == ("A.", False)


@pytest.mark.parametrize("part", ["text[:2]", "text[-2:]", "''.join(lines[:1])", "''.join(lines[-1:])"])
def test_a_part_that_is_clear_of_the_unknown_is_complete(tmp_path, part):
    code = f'text = "A.\\n%s\\nA." % unknown()\nlines = text.splitlines()\nf.__doc__ = {part}'
    symbol = export(tmp_path, {"pkg/__init__.py": PRELUDE + code})["pkg.f"]
    assert (symbol["doc"], symbol["doc_complete"]) == ("A.", True)
