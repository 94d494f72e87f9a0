"""Gathers what a cell displays: Matplotlib's figures, and values in every form that they offer."""

from __future__ import annotations

import base64
import io
import json
import os
import sys
import tempfile
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refwright.examples.worker import refwright_runner as runner
else:
    import refwright_runner as runner

_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
}


class Displays:
    """What the current cell has displayed, as plain data.

    Args:
        job: Says which kind of code is run, and has Matplotlib's settings.
        pause: Writes a mark into the printed text, so that each display keeps its place in it.
    """

    def __init__(self, job: dict[str, Any], pause: Callable[[], None]) -> None:
        self._kind, self._drawing, self._pause = job["kind"], job["drawing"], pause
        self._found: list[dict[str, Any]] = []
        self._bytes = 0
        self.figures = "close"
        """What the current cell does with open figures."""
        self.namespace: dict[str, Any] = {}
        runner.OnImport({"matplotlib.pyplot": self._prepare_pyplot, "plotly.io": self._prepare_plotly})

    @property
    def is_flooded(self) -> bool:
        """Whether something was dropped, as there was too much."""
        return self._bytes > runner.MOST_DISPLAYED

    def take(self) -> list[dict[str, Any]]:
        """The displays since the last call."""
        found, self._found = self._found, []
        return found

    def publish(self, data: dict[str, Any], metadata: Any = None, *, name: str = "", is_update: bool = False) -> None:
        """Adds one value in its forms, by MIME type. One that has a name can be updated later."""
        forms = {kind: _as_text(value) for kind, value in data.items()}
        self._bytes += sum(map(len, forms.values()))
        sizes = [metadata, *metadata.values()] if isinstance(metadata, dict) else []
        widths = (size.get("width") for size in sizes if isinstance(size, dict))
        width = next((int(width) for width in widths if isinstance(width, (int, float))), 0)
        if forms and not self.is_flooded:
            self._add({"forms": forms, "width": width, "name": name, "action": "update" if is_update else "add"})

    def clear(self, wait: bool = False) -> None:
        """Removes what the cell has shown so far. With ``wait``, only once there is something new."""
        self._add({"action": "clear-later" if wait else "clear"})

    def display(self, *values: Any) -> None:
        """Shows values without IPython's help."""
        for value in values:
            self.publish(self._forms(value))

    def capture_figures(self) -> None:
        """Shows the open figures that the cell has not shown already."""
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if pyplot is None or self.figures == "ignore" or not pyplot.get_fignums():
            return
        current = pyplot.gcf()
        figures = [current] if self._kind == "ipython" else [pyplot.figure(number) for number in pyplot.get_fignums()]
        shown = [display.get("forms", {}).get("image/png") for display in self._found]
        for figure in figures:
            if len(figure.get_children()) > 1:  # An empty figure has only its background.
                kind, data = self._animation(figure) or ("image/png", self.png(figure))
                if _as_text(data) not in shown:
                    self.publish({kind: data})
        if self.figures == "close":
            pyplot.close("all")
        else:
            pyplot.figure(current.number)

    def png(self, figure: Any) -> bytes:
        """A Matplotlib figure. As in Jupyter, a notebook's is cut to what is drawn."""
        buffer = io.BytesIO()
        options = {"bbox_inches": "tight"} if self._kind == "notebook" else {}
        figure.savefig(buffer, format="png", metadata={"Software": None}, **options)
        return buffer.getvalue()

    def _add(self, display: dict[str, Any]) -> None:
        self._pause()
        self._found.append(display)

    def _forms(self, value: Any) -> dict[str, Any]:
        if _is_instance(value, "matplotlib.figure", "Figure"):
            return {"image/png": self.png(value)}
        if _is_instance(value, "plotly.basedatatypes", "BaseFigure"):
            return _plotly_forms(value)
        forms: dict[str, Any] = {"text/plain": repr(value)}
        if isinstance(value, type):
            return forms
        for kind, name in _METHODS.items():
            if (form := _call(value, name)) is not None:
                forms[kind] = form
        return {**forms, **(_call(value, "_repr_mimebundle_", include=None, exclude=None) or {})}

    def _animation(self, figure: Any) -> tuple[str, bytes] | None:
        """A GIF, if the project asks for animations and a variable holds one of this figure."""
        for value in list(self.namespace.values()) if self._drawing.get("animation.writer") == "pillow" else ():
            if _is_instance(value, "matplotlib.animation", "Animation") and value._fig is figure:
                with tempfile.TemporaryDirectory() as folder:
                    value.save(path := os.path.join(folder, "animation.gif"), writer="pillow")
                    with open(path, "rb") as file:
                        return "image/gif", file.read()
        return None

    def _prepare_pyplot(self, pyplot: Any) -> None:
        def show(*_: Any, **__: Any) -> None:
            if self._kind != "script" and self.figures == "close":  # A gallery takes figures at the end of a block.
                self.capture_figures()

        pyplot.show = show
        # Otherwise `figure.show()` warns that there is no screen.
        sys.modules["matplotlib.backend_bases"].FigureManagerBase.show = lambda _: None
        pyplot.rcParams.update(self._drawing)

    def _prepare_plotly(self, module: Any) -> None:
        """Plotly would open a browser, and wait for it."""
        module.show = lambda figure, *_, **__: self.publish(_plotly_forms(figure))


def _plotly_forms(figure: Any) -> dict[str, Any]:
    """A picture, if Plotly can export one here. Otherwise only the sign that a script would draw it."""
    try:
        return {"image/png": sys.modules["plotly"].io.to_image(figure, format="png")}
    except Exception:
        return {"application/vnd.plotly.v1+json": "{}"}


def _is_instance(value: Any, module: str, name: str) -> bool:
    """Tests for a class of a library without importing it."""
    return issubclass(type(value), getattr(sys.modules.get(module), name, ()))


def _call(value: Any, name: str, **options: Any) -> Any:
    """What one of Jupyter's display methods gives, without the metadata that it may add. None if there is none."""
    if not callable(getattr(type(value), name, None)):
        return None
    try:
        found = getattr(value, name)(**options)
    except NotImplementedError:
        return None
    return found[0] if isinstance(found, tuple) else found


def _as_text(value: Any) -> str:
    """One form as a notebook's file would hold it."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value if isinstance(value, str) else json.dumps(value, default=str)
