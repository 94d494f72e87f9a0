"""Follows a ``conf.py`` as Sphinx would run it: the file, its ``setup``, those of local extensions, and the hooks."""

import ast
import posixpath
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from refwright.api.lookup import Api
from refwright.evaluate.data import known
from refwright.evaluate.scripts import collections
from refwright.evaluate.scripts.classes import ScriptClass
from refwright.evaluate.scripts.disk import MACHINE, OUTPUT, TEMPORARY, finished_text, path_of
from refwright.evaluate.scripts.gallery_order import SORTING
from refwright.evaluate.scripts.interpreter import Interpreter
from refwright.evaluate.scripts.jinja import Jinja, Render
from refwright.evaluate.scripts.modules import ScriptModule
from refwright.evaluate.scripts.partly_known import has_holes
from refwright.evaluate.scripts.roles import DOCUTILS_FUNCTIONS, role_nodes
from refwright.evaluate.scripts.states import State
from refwright.evaluate.strings import Str, concatenate, cut, text_of
from refwright.evaluate.values import MOST_STEPS, OPAQUE, Abort, Function, Named, Partial, StandIn
from refwright.model.symbols import Symbol
from refwright.model.tree import Nodes
from refwright.source.causes import Cause
from refwright.source.conf_file import BOOK_SETTINGS, conf_file
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files
from refwright.source.jupyter_book import book_settings
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

SOURCE_READ = "source-read"
SKIP_MEMBER = "autodoc-skip-member"
_START_EVENTS = ("config-inited", "builder-inited")
_OTHER_BUILDERS_EVENTS = ("linkcheck-process-uri", "warn-missing-reference")
"""These change no page."""
_LABEL_EVENTS = lazy_regex(r"source-read|include-read|doctree-read|env-.*|autodoc-process-docstring")
_PAGE_EVENTS = (*_START_EVENTS, "env-before-read-docs", "env-get-outdated", "html-collect-pages")
_TRANSFORMS = ("add_autodocumenter", "add_domain", "add_post_transform", "add_source_parser", "add_transform")
_LABEL_MAKERS = ("add_crossref_type", "add_domain", "add_object_type", "add_source_parser", "add_transform")
_MAKES_LABELS = lazy_regex(r"target|label|\.\. _")
_DEFAULT_PRIORITY = 500
_UNKNOWN_PAGE = "what it makes of a page cannot be worked out"
_TEMPLATE_TAG = lazy_regex(r"\{%[^%]{0,2000}%\}|\{\{[^{}]{0,2000}\}\}")
_RENDERING = ("render", "render_string")
_HTML_TAGS = ("html", "format_html", "builder_html")


class Hook(NamedTuple):
    """A function that is connected to one of Sphinx's events."""

    event: str
    callee: Any
    position: Position
    priority: int

    @property
    def function(self) -> Any:
        """The callee, without any arguments that are bound to it."""
        return self.callee.callee if isinstance(self.callee, Partial) else self.callee

    def renders_templates(self) -> bool:
        """Whether its code says that it treats pages as Jinja templates."""
        return any(isinstance(node, ast.Attribute) and node.attr in _RENDERING for node in self._nodes())

    def may_answer_false(self) -> bool:
        """Whether its code may ask to show a member that autodoc would skip."""
        returned = (node.value for node in self._nodes() if isinstance(node, ast.Return))
        return any(isinstance(value, ast.Constant) and value.value is False for value in returned)

    def _nodes(self) -> Iterable[ast.AST]:
        return ast.walk(self.function.node) if isinstance(self.function, Function) else ()

    def loss(self, reason: str) -> Diagnostic:
        """Says that the hook is not honoured."""
        hook = f"this {self.event} hook"
        if isinstance(self.function, Named):
            hook = f"the {self.event} hook '{self.function.found.name}'"
        elif isinstance(self.function, Function) and not isinstance(self.function.node, ast.Lambda):
            hook = f"the {self.event} hook '{self.function.node.name}'"
        return Diagnostic.of(self.position, Cause.UNFOLLOWED_HOOK, f"{hook} is not honoured: {reason}", name=self.event)


class _Tags(StandIn):
    """Sphinx's ``tags``. Each key of its attributes is one."""

    def __init__(self, interpreter: Interpreter) -> None:
        super().__init__()
        self._losses = interpreter.losses
        self.names: list[str] = []

    def attribute(self, name: str) -> Any:
        return {"add": partial(self._set, True), "remove": partial(self._set, False), "has": self.contains}.get(
            name, OPAQUE
        )

    def contains(self, key: Any) -> Any:
        return known(key) in self.names

    def items(self) -> list[Any]:
        return list(self.names)

    def _set(self, is_on: bool, tag: Any) -> None:
        if not isinstance(tag, str) or has_holes(tag):
            self._losses.add(Cause.UNKNOWN_SETTING_VALUE, "tags", "this tag cannot be worked out")
        elif self._losses.undecided:
            self._losses.add_undecided("tags", f"change the tag '{tag}'")
        else:
            self.names = [name for name in self.names if name != tag] + ([str(tag)] if is_on else [])


class _Config(StandIn):
    """``app.config``: the variables of ``conf.py``. Sphinx's own defaults are not known."""

    def __init__(self, conf: "Conf") -> None:
        super().__init__()
        self._conf = conf

    def attribute(self, name: str) -> Any:
        if name not in self._conf.variables and name in ("exclude_patterns", "html_css_files", "html_static_path"):
            self.set_attribute(name, [])
        if name not in self._conf.variables and name in ("html_context", "html_theme_options"):
            self.set_attribute(name, {})
        return self._conf.variables.get(name, OPAQUE)

    def set_attribute(self, name: str, value: Any) -> None:
        self._conf.interpreter.bind(str(name), value, self._conf.module.scope)

    def item(self, key: Any) -> Any:
        return self.attribute(known(key))

    def set_item(self, key: Any, value: Any) -> None:
        self.set_attribute(known(key), value)


class _App(StandIn):
    """Sphinx's application."""

    def __init__(self, conf: "Conf", attributes: dict[str, Any]) -> None:
        super().__init__(attributes=attributes)
        self._conf = conf

    def attribute(self, name: str) -> Any:
        if name in self.attributes:
            return self.attributes[name]
        return partial(self._conf.register, name) if name.startswith(("add_", "set_", "require_")) else OPAQUE

    def escapes(self, function: str) -> None:
        """Is told of a call that was given the application, and is not followed."""
        self._conf.is_open = True
        self._conf.interpreter.losses.add(
            Cause.UNFOLLOWED_HOOK, function, f"'{function}' is not run, and may change how pages are made"
        )


class Conf:
    """A ``conf.py``, followed up to the point where Sphinx starts to read pages.

    Args:
        api: The package, as far as it has been read.
        files: The project's files.
        docs: The folder that holds the file.
        templates: Renders Jinja.
        environment: Made-up environment variables. The real ones are never read.
    """

    def __init__(
        self, api: Api, files: Files, docs: str, templates: Render | None, environment: Mapping[str, str] | None = None
    ) -> None:
        file = conf_file(files, docs)
        self.interpreter = interpreter = Interpreter(api, files, docs)
        self.folder = posixpath.dirname(file) or "."
        """The folder of ``conf.py``, at which the paths in its settings start."""
        interpreter.disk.current = path_of(self.folder)
        interpreter.standard.environment.attributes.update(environment or {})
        interpreter.world.constants |= SORTING
        interpreter.standard.functions |= DOCUTILS_FUNCTIONS
        self._jinja = Jinja(interpreter, templates)
        self.tags = _Tags(interpreter)
        self.hooks: list[Hook] = []
        self.roles: dict[str, Hook] = {}
        """Those that are plain functions, by their names."""
        self.local_extensions: list[str] = []
        """The extensions that lie in the project, and whose ``setup`` was followed."""
        self.is_open = False
        """Whether something that was not followed may make labels."""
        self._config = _Config(self)
        self._app = self._make_app()
        self._started: set[str] = set()
        self._settled: State | None = None
        if file.endswith(BOOK_SETTINGS):
            self.module = _book_as_module(interpreter, files, file)
        else:
            self.module = interpreter.run_script(file, "builtins", {"tags": self.tags})
        self.variables = self.module.scope.variables

    def start(self) -> None:
        """Sets up the extensions and ``conf.py`` itself, and fires the events that come before any page is read."""
        interpreter = self.interpreter
        extensions = interpreter.world.trusted(self.variables.get("extensions"))
        for name in list(extensions) if isinstance(extensions, (list, tuple)) else ():
            self._start_extension(name)
        if "setup" in self.variables:
            self._set_up(self.variables["setup"], self.position_of("setup"))
        if self._started.intersection(collections.NAMES):
            interpreter.losses.place = self.position_of("collections")
            collections.collect(interpreter, self.variables, path_of(self.folder), self.tags.names)
        self._fire("config-inited", [self._app, self._config])
        self.tags.names += _HTML_TAGS
        self._fire("builder-inited", [self._app])
        del self.tags.names[-len(_HTML_TAGS) :]
        interpreter.steps_left = MOST_STEPS  # For looking up the settings that were imported.
        for hook in list(self.hooks):
            if hook.event == SOURCE_READ:
                self._try_source_hook(hook)

    def position_of(self, name: str) -> Position:
        """The statement that last set a variable."""
        return self.interpreter.written_at.get((id(self.variables), name), Position(self.module.file))

    def hooks_of(self, event: str) -> list[Hook]:
        """The hooks of an event, in the order in which they are called."""
        return sorted((hook for hook in self.hooks if hook.event == event), key=lambda hook: hook.priority)

    def read_source(self, page: str, written: Text) -> tuple[Text, list[Diagnostic]]:
        """A page's text after the ``source-read`` hooks. One whose result is unknown leaves it as it was."""
        text: str = Str(written.value, lambda: written)
        losses = []
        for hook in self.hooks_of(SOURCE_READ):
            source = [text]
            _, found = self._call_alone(hook, [self._app, page, source])
            if _is_text(source):
                text = source[0]
                losses += found
                continue
            losses += found or [hook.loss(_UNKNOWN_PAGE)]
            if hook.renders_templates() and (first := _TEMPLATE_TAG.search(text)):
                place = text_of(text, written.position(0)).position(first.start())
                message = "this page is a template that cannot be rendered, so what it computes is left out"
                losses += [] if found else [Diagnostic.of(place, Cause.UNRENDERED_PAGE, message, name=page)]
                text = _without_tags(text)
        return finished_text([text], written.position(0)), losses

    def skips_member(self, what: str, name: str, member: Symbol, *, skip: bool) -> tuple[bool, list[Diagnostic]]:
        """Whether autodoc leaves out a member. ``skip`` is its own choice, which stands if a hook's is unknown."""
        value = self.interpreter.world.named(member)
        for hook in self.hooks_of(SKIP_MEMBER):
            result, _ = self._call_alone(hook, [self._app, what, name, value, skip, OPAQUE])
            try:
                if result is not None:
                    return self.interpreter.standard.truth(result), []
            except Abort:
                # Most hooks only hide more, and so cannot matter for what is hidden anyway.
                matters = not skip or hook.may_answer_false()
                return skip, [hook.loss("its answer for some members cannot be worked out")] if matters else []
        return skip, []

    def apply_role(self, name: str, text: str, at: int) -> Nodes | None:
        """The nodes that one of :attr:`roles` gives. None if they cannot be worked out."""
        result, losses = self._call_alone(self.roles[name], [name, f":{name}:`{text}`", text, OPAQUE, OPAQUE])
        return None if losses else role_nodes(result, at)

    def register(self, method: str, *arguments: Any, **keywords: Any) -> None:
        """Any of the application's ``add_`` methods."""
        losses, first = self.interpreter.losses, next(iter([*arguments, *keywords.values()]), None)
        if method in ("add_css_file", "add_stylesheet"):
            self._add_to("html_css_files", first)
        elif method in ("add_js_file", "add_javascript") and first is not None:
            self._add_to("html_js_files", first)
        elif method == "add_source_suffix":
            suffixes = self.variables.get("source_suffix", ".rst")
            self._config.set_attribute(
                "source_suffix", [*([suffixes] if isinstance(suffixes, str) else suffixes), first]
            )
        elif method == "add_config_value" and known(first) not in self.variables:
            self._config.set_attribute(str(first), arguments[1] if arguments[1:] else keywords["default"])
        elif method == "add_directive":
            cls = arguments[1] if arguments[1:] else keywords.get("cls")
            self.is_open |= not isinstance(cls, ScriptClass) or bool(_MAKES_LABELS.search(ast.unparse(cls.node)))
        elif method == "add_role" and isinstance(function := next(iter(arguments[1:]), None), Function):
            self.roles[str(known(first)).lower()] = Hook("role", function, losses.place, _DEFAULT_PRIORITY)
        elif method in _TRANSFORMS:
            name = first.node.name if isinstance(first, ScriptClass) else method
            losses.add(Cause.UNFOLLOWED_HOOK, name, f"'{name}' is not run, and may change how pages are made")
        self.is_open |= method in _LABEL_MAKERS

    def _make_app(self) -> _App:
        docs = PurePosixPath(self.interpreter.disk.docs)
        common = {"config": self._config, "srcdir": docs, "doctreedir": PurePosixPath(TEMPORARY)}
        env = StandIn(attributes=dict(common))
        common |= {
            "confdir": PurePosixPath(path_of(self.folder)),
            "env": env,
            "outdir": PurePosixPath(OUTPUT),
            "tags": self.tags,
        }
        bridge = StandIn(attributes={"render_string": self._render_string})
        builder = StandIn(attributes={**common, "format": "html", "name": "html", "templates": bridge})
        methods = {"connect": self._connect, "setup_extension": self._add_extension}
        return _App(self, {**common, **methods, "builder": builder})

    def _render_string(self, source: Any, context: Any) -> Any:
        return self._jinja.render(source, context, {}, self.variables.get("templates_path", []))

    def _add_to(self, setting: str, item: Any) -> None:
        items = self.interpreter.or_rest(self.interpreter.world.trusted(self.variables.get(setting, [])), like=[])
        self._config.set_attribute(setting, items if item in items else [*items, item])

    def _add_extension(self, name: Any) -> None:
        self._add_to("extensions", name)
        self._start_extension(name)

    def _start_extension(self, name: Any) -> None:
        if not isinstance(name, str) or name in self._started or has_holes(name):
            return
        self._started.add(name)
        interpreter = self.interpreter
        outer = interpreter.losses.place, interpreter.home

        def find_setup() -> Any:
            module = interpreter.world.find(name)
            if module is None or not module.file:
                return None
            interpreter.home = module.file
            return module.attribute("setup")

        interpreter.losses.place = self.position_of("extensions")
        steps = interpreter.steps_left
        if (setup := interpreter.call_hook(find_setup, [])) is not None:
            self.local_extensions.append(str(name))
            self._set_up(setup, self.position_of("extensions"))
        interpreter.steps_left = steps
        interpreter.losses.place, interpreter.home = outer

    def _set_up(self, setup: Any, position: Position) -> None:
        self.interpreter.losses.place = position
        setup = self.interpreter.world.trusted(setup)
        if setup is OPAQUE:
            self._app.escapes("setup")
        else:
            self.interpreter.call_hook(setup, [self._app])

    def _connect(self, event: Any, callback: Any, priority: Any = _DEFAULT_PRIORITY) -> Any:
        losses = self.interpreter.losses
        event = str(event) if isinstance(event, str) and not has_holes(event) else "unknown"
        hook = Hook(event, callback, losses.place, priority if isinstance(priority, int) else _DEFAULT_PRIORITY)
        function = hook.function
        is_own = isinstance(function, Function) or (isinstance(function, Named) and isinstance(function.found, Symbol))
        if event in _OTHER_BUILDERS_EVENTS:
            return OPAQUE
        if event not in (*_START_EVENTS, SOURCE_READ, SKIP_MEMBER):
            self._drop(hook, "only Sphinx has that event")
        elif losses.undecided:
            self._drop(hook, "it is connected in a branch that cannot be decided")
        elif not is_own:
            self._drop(hook, "its code is not in the project")
        else:
            self.hooks.append(hook)
        return OPAQUE

    def _drop(self, hook: Hook, reason: str) -> None:
        loss = hook.loss(reason)
        self.interpreter.losses.found.setdefault(loss.position, loss)
        self.is_open |= bool(_LABEL_EVENTS.fullmatch(hook.event))
        self.interpreter.disk.is_all_uncertain |= hook.event in _PAGE_EVENTS

    def _fire(self, event: str, arguments: list[Any]) -> None:
        for hook in self.hooks_of(event):
            self.interpreter.losses.place = hook.position
            self.interpreter.call_hook(hook.callee, arguments)

    def _try_source_hook(self, hook: Hook) -> None:
        """Drops a hook that cannot be followed even for the plainest page."""
        source = ["Title\n=====\n"]
        self._call_alone(hook, [self._app, "index", source])
        if not _is_text(source):
            self._drop(hook, _UNKNOWN_PAGE)
            if not hook.renders_templates():  # Otherwise each page must still be rid of its tags.
                self.hooks.remove(hook)

    def _call_alone(self, hook: Hook, arguments: list[Any]) -> tuple[Any, list[Diagnostic]]:
        """Calls a hook, and then undoes what it did to the variables. Pages are made in no fixed order."""
        losses = self.interpreter.losses
        self._settled = self._settled or State.reachable_from([*self.interpreter.shared, self._app.attributes])
        outer, losses.found, losses.place = losses.found, {}, hook.position
        self.interpreter.results = {}
        result = self.interpreter.call_hook(hook.callee, arguments)
        found, losses.found = list(losses.found.values()), outer
        self._settled.restore()
        return result, found


def _book_as_module(interpreter: Interpreter, files: Files, file: str) -> ScriptModule:
    """What a ``conf.py`` with the settings of a Jupyter Book would leave."""
    module = interpreter.world.module_at(file, "builtins")
    variables = module.scope.variables
    settings, _ = book_settings(files, file)  # With any fault, the file is not followed at all.
    for setting in settings:
        variables[setting.name] = setting.value
        interpreter.written_at[id(variables), setting.name] = setting.position
    return module


def _is_text(source: list[Any]) -> bool:
    """Whether a ``source-read`` hook has left a text that is known in full."""
    return len(source) == 1 and isinstance(source[0], str) and not has_holes(source[0]) and MACHINE not in source[0]


def _without_tags(template: str) -> str:
    """The fixed text of a template. A line that is markup around an expression goes too, as it would be faulty."""
    kept, done = [], 0
    for tag in _TEMPLATE_TAG.finditer(template):
        start, end = tag.span()
        line_start, line_end = template.rfind("\n", 0, start) + 1, template.find("\n", end) + 1 or len(template)
        around = _TEMPLATE_TAG.sub("", template[line_start:line_end]).strip()
        is_prose = bool(around) and "`" not in around and not around.startswith(("..", ":"))
        if not is_prose:
            start, end = line_start, line_end
        if start >= done:
            kept += [cut(template, done, start), "…" if is_prose and tag[0].startswith("{{") else ""]
        done = max(done, end)
    return concatenate([*kept, cut(template, done, len(template))])
