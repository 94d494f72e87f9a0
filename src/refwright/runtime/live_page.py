"""What ``serve`` adds to the end of each page: the current problems, and the script that reloads it."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

_MOST_LISTED = 200
_STYLE = """<style>
#rw-problems { position: fixed; right: .75rem; bottom: .75rem; z-index: 8; max-width: min(52rem, 100vw - 1.5rem);
  margin: 0; padding: 0; border: 1px solid var(--red, red); border-radius: .5rem; background: var(--page, Canvas);
  box-shadow: 0 .4rem 1.5rem #0003; font-size: .85rem; }
#rw-problems summary { margin: 0; padding: .35em .9em; color: var(--red, red); }
#rw-problems ul { max-height: 40vh; margin: 0; padding: 0 .9em; overflow-y: auto; list-style: none; }
#rw-problems li { padding: .4em 0; border-top: 1px solid var(--border, gray); font-family: var(--mono, monospace);
  white-space: pre-wrap; overflow-wrap: anywhere; }
@media print { #rw-problems { display: none; } }
</style>"""


class Status(NamedTuple):
    """What the last build has to say."""

    title: str = ""
    problems: Sequence[str] = ()
    is_new: bool = False
    """Whether the last save brought one of them. The list then opens by itself."""


def live_html(status: Status, wait_address: str) -> bytes:
    """The HTML to add. ``wait_address`` answers once there is a newer build."""
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8").replace("WAIT_ADDRESS", wait_address)
    return f"{_panel(status)}<script>{script}</script>".encode(errors="replace")


def _panel(status: Status) -> str:
    if not status.problems:
        return ""
    lines = list(status.problems[:_MOST_LISTED])
    if len(status.problems) > _MOST_LISTED:
        lines.append(f"The terminal lists {len(status.problems) - _MOST_LISTED:,} more.")
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    news = " data-is-new" if status.is_new else ""
    content = f'<summary>{escape(status.title)}</summary><ul tabindex="0">{items}</ul>'
    return f'{_STYLE}<aside aria-label="Problems"><details id="rw-problems"{news}>{content}</details></aside>'
