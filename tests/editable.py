"""A small project with every kind of source, which can be edited at random."""

MODULES = "abc"
TEXTS = (
    "{word}.",
    "",
    "See :class:`pkg.{other}`.",
    "Hidden.\\n\\n:meta private:",
    "{word}.\\n\\nMore.",
    "{word}.\\n\\nArgs:\\n    mode: How.",
)
SHARED_WORDS = (
    "fragment",
    "included",
    "template",
    "heading",
    "option",
    "comment",
    "member",
    "schema",
    "cited",
    "parameter",
)


class Project:
    """Its pages are for ``sphinx`` or ``mkdocs``, or are all ``generated``."""

    def __init__(self, rng, tool):
        self.rng, self.tool = rng, tool
        self.words = dict.fromkeys(SHARED_WORDS, "Shared") | {"template": ""}
        self.flags = {"image": True, "calls_operator": True, "has_base": True, "lists_members": False}
        self.classes = {}
        for _ in range(4):
            self.add()

    def add(self):
        self.classes[f"C{self.rng.randrange(1000)}"] = {
            "module": self.rng.choice(MODULES),
            "base": self.rng.choice(["", *sorted(self.classes)]),
            "doc": self.rng.choice(["Does.", ""]),
            "init": self.rng.choice(["Makes.", None]),
            "run": "Runs.",
            "mode": "slow",
            "gap": 0,
            "size": 1,
        }

    def edit(self):
        rng, word = self.rng, f"w{self.rng.randrange(1000)}"
        name, other = rng.choice(sorted(self.classes)), rng.choice(sorted(self.classes))
        kind = rng.choice(["add", "delete", "rename", *["word"] * 4, *["flag"] * 2, *self.classes[name]])
        if kind == "add":
            self.add()
        elif kind == "word":
            self.words[rng.choice(SHARED_WORDS)] = word
        elif kind == "flag":
            self.flags[rng.choice(sorted(self.flags))] ^= True
        elif kind in self.classes[name]:
            texts = [text.format(word=word, other=other) for text in TEXTS]
            choices = {"base": [other, ""], "gap": range(4), "size": range(4), "module": MODULES, "mode": [word]}
            self.classes[name][kind] = rng.choice((choices | {"init": [*texts, None]}).get(kind, texts))
        elif len(self.classes) > 2:
            removed = self.classes.pop(name)
            if kind == "rename":
                self.classes[f"C{word}"] = removed

    def files(self):
        files = self.python() | self.native()
        files["refwright.toml"] = 'source-url = "https://example.org/{path}#{line}"'
        files["README.md"] = "# Pkg\n\n![plot](plot.svg) [notes](pkg/_notes.py)"
        if self.flags["image"]:
            files["plot.svg"] = f"<svg>{self.words['heading']}</svg>"
        return files | {"sphinx": self.sphinx, "mkdocs": self.mkdocs, "generated": dict}[self.tool]()

    def python(self):
        files = {f"pkg/{module}.py": "from ._notes import NOTE, check\nimport pkg\n" for module in MODULES}
        for name, parts in self.classes.items():
            base = parts["base"] and f"pkg.{parts['base']}"
            lines = [*[""] * parts["gap"], f"class {name}({base}):", f'    "{parts["doc"]}"']
            if parts["init"] is not None:
                lines += ['    def __init__(self, mode="fast"):', f'        "{parts["init"]}"', "        check(mode)"]
            lines += [
                f'    def run(self, size={parts["size"]}, mode="fast"):',
                f'        "{parts["run"]}"',
                f'        if mode not in ("fast", "{parts["mode"]}"):',
                "            raise ValueError",
                "    __call__ = run",
                f"    def {name.lower()}(self): ...",
                f"    {name.lower()}.__doc__ = NOTE + ' Own.'",
            ]
            files[f"pkg/{parts['module']}.py"] += "\n".join(lines) + "\n"
        files["pkg/__init__.py"] = "".join(f"from .{module} import *\n" for module in [*MODULES, "ops"])
        files["pkg/_notes.py"] = (
            f"NOTE = {self.words['fragment']!r}\n"
            f"def check(mode):\n    if mode not in ('fast', {self.words['option']!r}):\n        raise ValueError\n"
        )
        result = "torch.ops.clay.knead(x)" if self.flags["calls_operator"] else "x"
        files["pkg/ops.py"] = (
            f'import torch\ndef knead(x: int, {self.words["parameter"]}: int):\n    "Works."\n    return {result}\n'
        )
        return files

    def native(self):
        words = self.words
        base = " : public Pot" if self.flags["has_base"] else ""
        return {
            "include/pot.h": f"/// {words['comment']}.\nclass Pot {{\n public:\n"
            f"  /// Fills.\n  void {words['member']}();\n}};",
            "csrc/bind.cpp": f'PYBIND11_MODULE(_fast, m) {{ m.def("spin", &spin, "{words["comment"]}."); }}',
            "include/jug.h": f'#include "pot.h"\n/// Pours. See \\ref Pot::{words["cited"]}.\nclass Jug{base} {{}};',
            "csrc/ops.cpp": f"TORCH_LIBRARY(clay, m) {{\n"
            f'  m.def("knead(Tensor x, int {words["schema"]}) -> Tensor");\n}}',
        }

    def sphinx(self):
        words = self.words
        listed = "".join(f"   pkg.{name}\n" for name in [*sorted(self.classes), "knead"])
        template = "{{ name }}\n====\n\n.. autoclass:: {{ fullname }}\n   :members:\n   :inherited-members:\n\n"
        files = {
            "docs/conf.py": "templates_path = ['_t']\nautoclass_content = 'both'",
            "docs/index.rst": f".. toctree::\n\n   guide\n\n.. autosummary::\n   :toctree: gen\n\n{listed}\n:ref:`top`",
            "docs/guide.rst": f".. _top:\n\n{words['heading']}\n======\n\n.. include:: part.txt\n"
            ".. image:: ../plot.svg\n.. doxygenclass:: Pot\n   :members:\n",
            "docs/part.txt": words["included"],
        }
        if words["template"]:
            files["docs/_t/autosummary/class.rst"] = template + words["template"]
        return files

    def mkdocs(self):
        words = self.words
        members = "\n    options:\n      members: [run]" if self.flags["lists_members"] else ""
        files = {f"docs/{name}.md": f"# {name}\n\n::: pkg.{name}{members}\n" for name in self.classes}
        return files | {
            "mkdocs.yml": f"site_name: Pkg\nplugins: [mkdocstrings]\nnav: [index.md, {{{words['heading']}: api.md}}]",
            "docs/index.md": f'# Pkg\n\n--8<-- "part.txt"\n\n[it][pkg.{min(self.classes)}] ![plot](../plot.svg)',
            "docs/api.md": "# API\n\n::: pkg.ops\n",
            "part.txt": words["included"],
        }
