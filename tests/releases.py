"""A small project with several releases in git."""

from support import commit, git, write

PAGE = "{}\n=====\n\n.. automodule:: {}\n   :members:\n"
FIRST = '''
class Kiln:
    """A kiln."""
    def fire(self, pot):
        """Fires."""
def glaze(pot):
    """Glazes."""
def sieve(clay: list):
    """Sieves."""
def wedge(clay):
    """Wedges."""
'''
SECOND = (
    FIRST.replace("fire(self, pot)", "fire(self, pot, heat=900)").replace("clay: list", "clay: tuple")
    + 'class Wheel:\n    """A wheel."""\n    def spin(self):\n        """Spins."""\n'
    + 'def trim(pot):\n    """Trims.\n\n    .. versionadded:: 1.0.5\n    """\n'
)
THIRD = SECOND.replace("def glaze", "from warnings import deprecated\n@deprecated('Use a dip.')\ndef glaze")
THIRD = THIRD.replace('def wedge(clay):\n    """Wedges."""\n', "")


def release(root, tag, files):
    commit(root, files)
    git(root, "tag", tag)


def with_releases(root, settings=""):
    """Has v1.0, v1.1 and v1.10, of which the last shows the API on another page, and an edit on top."""
    index = "Kilns\n=====\n\n.. toctree::\n   :glob:\n\n   *\n"
    files = {"docs/conf.py": "project = 'Kilns'", "docs/index.rst": index, "docs/api.rst": PAGE.format("API", "kiln")}
    files |= {".gitignore": "site\n", "docs/guide.rst": "Guide\n=====\n\nClay\n----\n\nWet.\n"}
    release(root, "v1.0", {**files, "kiln/__init__.py": FIRST})
    release(root, "v1.1", {"kiln/__init__.py": SECOND})
    git(root, "mv", "docs/api.rst", "docs/reference.rst")
    release(root, "v1.10", {"kiln/__init__.py": THIRD, "docs/news.rst": "News\n====\n"})
    return write(root, {"kiln/__init__.py": f'{THIRD}def dry(pot):\n    """Dries."""\n', "refwright.toml": settings})
