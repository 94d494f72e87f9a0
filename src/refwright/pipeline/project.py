"""The result of reading a checkout, which every later pass starts from."""

from typing import TYPE_CHECKING

from msgspec import Struct

from refwright.api.cpp.lookup import CppApi
from refwright.api.lookup import Api
from refwright.api.operators.catalogue import Catalogue
from refwright.api.public import Surface
from refwright.config.settings import Settings
from refwright.model.cpp import HeaderOptions
from refwright.model.options import DocsOptions, Repository
from refwright.pages.followed_conf import FollowedConf
from refwright.pipeline.code import Code
from refwright.pipeline.docs import Docs
from refwright.pipeline.modules import ReadModule
from refwright.pipeline.sources import Sources
from refwright.runtime.cache import Documents
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files

if TYPE_CHECKING:
    from refwright.pages.library import Library


class Project(Struct, frozen=True):
    """A project's code, linked, and how one of its doc sets is to be read."""

    files: Files
    settings: Settings
    modules: dict[str, ReadModule]
    api: Api
    surface: Surface
    docs: str | None
    options: DocsOptions
    version: str
    diagnostics: list[Diagnostic]
    cpp: CppApi
    header_options: HeaderOptions
    native_key: str
    """A hash of all that the headers and the schemas say."""
    operators: Catalogue
    sources: Sources
    code: Code
    conf: FollowedConf | None
    is_first_set: bool = True
    """Only the first doc set gets the generated pages."""
    has_reference_elsewhere: bool = False
    """Whether another doc set of the site shows Python objects, so that no reference is generated."""

    @property
    def set_name(self) -> str:
        """The folder of this doc set in a site of several. Empty if it has the site to itself."""
        return self.sources.doc_sets[0].name if self.sources.doc_sets else ""

    @classmethod
    def of(cls, settings: Settings, sources: Sources, code: Code, docs: Docs) -> "Project":
        """Joins the results of the first three passes."""
        return cls(
            files=docs.files,
            settings=settings,
            modules=code.modules,
            api=code.api,
            surface=Surface(code.api),
            docs=docs.folder,
            options=docs.options,
            version=next(iter(code.versions.values()), ""),
            diagnostics=code.diagnostics + docs.diagnostics,
            cpp=code.cpp,
            header_options=sources.headers,
            native_key=code.native_key,
            operators=code.operators,
            sources=sources,
            code=code,
            conf=docs.conf,
        )

    def library(self, documents: Documents, repository: Repository | None = None) -> "Library":
        """What pages are made from."""
        from refwright.pages.library import Library  # So that the workers can start on the code before it is imported.

        return Library(
            files=self.files,
            api=self.api,
            surface=self.surface,
            options=self.options,
            docs=self.docs or ".",
            repository=repository or Repository(),
            documents=documents,
            cpp=self.cpp,
            operators=self.operators,
            conf=self.conf,
        )
