"""Writes a resolved document tree as HTML."""

import html
import re
from functools import lru_cache, partial

from refwright.model import tree
from refwright.model.nodes import of_kind, plain_text, walk, with_commas
from refwright.model.options import Repository, SiteOptions
from refwright.model.tree import Node, Nodes
from refwright.render.highlight import Highlights, highlight
from refwright.resolve.code_links import PageLinks
from refwright.resolve.index import fragment
from refwright.source.addresses import is_decoration, is_remote
from refwright.source.lazy_regex import lazy_regex

_ONE_LINE = 76
"""The longest signature that is not set with a line for each parameter."""
_MOST_LINES = 24
"""With more parameters than this, one column would push the description out of sight."""
_LENGTH = lazy_regex(r"(\d+(?:\.\d+)?) ?(px|%|em|rem|pt|cm|in)?")
_TAG_OR_DOT = lazy_regex(r"(<[^>]*>)|(?<=\w)(?:\.|::)(?=\w)")
_VECTOR_ARROW = ('<mo stretchy="false">\u20d7</mo>', '<mo stretchy="false" mathsize="60%">→</mo>')
"""Chromium sets the combining arrow beside its letter, so it is replaced with a plain one."""
_SHORT_FORMULA = 16
_SCREENS = ("xs", "sm", "md", "lg")
_MOST_USERS_UNFOLDED = 5
_LIST_TAGS = {"bullet": "ul", "ordered": "ol", "definition": "dl", "contents": "ul"}
# Most texts are names and punctuation that come up again and again.
escape = lru_cache(maxsize=4096)(html.escape)
_text = lru_cache(maxsize=4096)(partial(html.escape, quote=False))


class HtmlWriter:
    """Writes the nodes of one page.

    Args:
        url: The page's address from the site's root.
        options: How the site looks.
        repository: Where source links lead.
        code_links: Where the names in the page's code lead, and which examples use its entries.
        highlights: Those of the last time that the page was written.
    """

    def __init__(
        self, url: str, options: SiteOptions, repository: Repository, code_links: PageLinks, highlights: Highlights
    ) -> None:
        self._highlights = highlights
        self._code_links = code_links
        self._url = url
        self._own_anchors = f"{url}#"
        self.root = "../" * url.count("/")
        """The way from the page to the site's root."""
        self._options = options
        self._repository = repository
        self._level = 1
        self._tab_sets = 0
        self._in_link = False

    def href(self, url: str) -> str:
        """An address from the site's root, as this page must write it."""
        if url.startswith(self._own_anchors) and url != self._own_anchors:
            return url.removeprefix(self._url)
        return from_page(url, self.root)

    def write(self, nodes: Nodes) -> str:
        """The HTML for a sequence of nodes."""
        parts = []
        has_raw = False
        for node in nodes:  # The common kinds are written here, without `match`, which is slower.
            if type(node) is str:
                parts.append(_text(node))
            elif type(node) is tree.InlineCode:
                parts.append(f"<code>{_text(node.text)}</code>")
            elif type(node) is tree.Link:
                parts.append(self._link(node))
            elif type(node) is tree.Paragraph:
                parts.append(f"<p>{inner}</p>\n" if (inner := self.write(node.children)).strip() else "")
            else:
                parts.append(self._other_node(node))
                has_raw |= type(node) is tree.Raw
        if not has_raw or self._options.trust_html:
            return "".join(parts)
        from refwright.render.sanitize import stitch  # Most pages have no raw HTML.

        return stitch([(part, isinstance(node, tree.Raw)) for part, node in zip(parts, nodes, strict=True)])

    def _other_node(self, node: Node) -> str:
        match node:
            case tree.Entry():
                return self._entry(node)
            case tree.Code():
                return self._code(node)
            case tree.Heading():
                return self._heading(node)
            case tree.Fields():
                return self._fields(node)
            case tree.Span("break"):
                return "<br>"
            case tree.Span("label", children):
                return f'<span class="label">{self.write(children)}</span>'
            case tree.Span(style, children):
                return f"<{style}>{self.write(children)}</{style}>"
            case tree.Math():
                return _formula(node)
            case tree.Icon():
                from refwright.render.icons import icon_svg  # Few projects have any.

                return icon_svg(node)
            case tree.Image():
                return self._image(node)
            case tree.Raw():
                return self._raw(node)
            case str():
                return _text(node)
            case tree.Notice(text):
                return f'<span class="notice" role="note">{_text(text)}</span>\n'
            case tree.Pending(children=children):
                return self.write(children)
            case tree.List():
                return self._list(node)
            case tree.Table(rows, caption):
                title = f"<caption>{self.write(caption)}</caption>" if caption else ""
                return f'<div class="scroll"><table>{title}{self.write(rows)}</table></div>\n'
            case tree.Row(cells):
                return f"<tr>{self.write(cells)}</tr>\n"
            case tree.Cell():
                return self._cell(node)
            case tree.Box():
                return self._box(node)
            case tree.Target(anchor=anchor):
                return f"<span{_id(anchor)}></span>"
            case tree.Meter(percent):
                return (
                    f'<meter max="100" low="60" high="90" optimum="100" value="{percent}" aria-label="Share"></meter>'
                )
            case tree.Summary(items):
                return f'<table class="summary">{"".join(map(self._summary_row, of_kind(tree.Item, items)))}</table>\n'
        raise TypeError(f"{type(node).__name__} must be expanded and resolved before it is written")

    def _breakable(self, nodes: Nodes) -> str:
        """Lets a long dotted name wrap at its dots rather than anywhere."""
        return _with_breaks(self.write(nodes))

    def _link(self, link: tree.Link) -> str:
        if self._in_link:
            return self.write(link.children)
        self._in_link = True
        inner = self.write(link.children)
        self._in_link = False
        title = f' title="{escape(link.title)}"' if link.title else ""
        return f'<a href="{escape(self.href(link.url))}"{title}>{inner}</a>' if inner else ""

    def _image(self, image: tree.Image) -> str:
        url = escape(self.href(image.url))
        if is_remote(image.url) and not image.url.startswith("data:") and not self._options.remote_images:
            if is_decoration(image.url, image.alt):
                return ""
            text = escape(image.alt or image.url.partition("?")[0].rpartition("/")[2] or "image")
            return (
                f'<span class="picture">{text}</span>'
                if self._in_link
                else f'<a class="picture" href="{url}">{text}</a>'
            )
        sizes = {
            "width": _LENGTH.fullmatch(image.width),
            "height": None if image.width else _LENGTH.fullmatch(image.height),
        }
        style = "".join(f' style="{name}:{size[1]}{size[2] or "px"}"' for name, size in sizes.items() if size)
        scheme = f' class="only-{image.color_scheme}"' if image.color_scheme else ""
        return f'<img src="{url}" alt="{escape(image.alt)}" loading="lazy"{style}{scheme}>'

    def _raw(self, raw: tree.Raw) -> str:
        link = next((node for node in raw.link if isinstance(node, tree.Link)), None)
        if link and re.match(r"<a[ >]", raw.html):
            return f'<a href="{escape(self.href(link.url))}"{raw.html[2:]}'
        if link and not self._options.trust_html:
            return f'<a href="{escape(self.href(link.url))}">{escape(link.url)}</a>{raw.html}'
        return raw.html

    def _heading(self, heading: tree.Heading) -> str:
        inner = self._breakable(heading.children) + _permalink(heading.anchor)
        if not heading.level:
            return f'<p class="rubric" role="heading" aria-level="{self._level + 1}"{_id(heading.anchor)}>{inner}</p>\n'
        self._level = level = min(heading.level, 6)
        return f"<h{level}{_id(heading.anchor)}>{inner}</h{level}>\n"

    def _code(self, code: tree.Code) -> str:
        caption = self.write(code.caption) or ("Output" if code.is_output else "")
        classes = "code output" if code.is_output else "code"
        title = f'<div class="caption">{caption}</div>' if caption else ""
        targets = () if self._in_link else self._code_links.targets
        links = tuple(
            (start, end, f'<a href="{escape(self.href(target.url))}" title="{escape(target.title)}">')
            for start, end, mention in (code.names if targets else ())
            if (target := targets[mention])
        )
        return (
            f'<div class="{classes}">{title}<pre><code>{highlight(code, links, self._highlights)}</code></pre></div>\n'
        )

    def _list(self, node: tree.List) -> str:
        items = of_kind(tree.Item, node.children)
        if node.kind == "definition":
            inner = "".join(
                f"<{tag}>{self.write(nodes)}</{tag}>\n"
                for item in items
                for tag, nodes in (("dt", item.term), ("dd", item.children))
                if nodes
            )
        else:
            inner = "".join(f"<li>{self.write(item.children)}</li>\n" for item in items)
        attributes = f' start="{node.start}"' if node.start != 1 else ""
        if node.kind == "contents":
            attributes += ' class="contents"'
        return f"<{_LIST_TAGS[node.kind]}{attributes}>{inner}</{_LIST_TAGS[node.kind]}>\n"

    def _cell(self, cell: tree.Cell) -> str:
        tag = "th" if cell.header else "td"
        attributes = f' colspan="{cell.columns}"' if cell.columns > 1 else ""
        if cell.rows > 1:
            attributes += f' rowspan="{cell.rows}"'
        if cell.align:
            attributes += f' align="{escape(cell.align)}"'
        is_name = len(cell.children) == 1 and isinstance(cell.children[0], tree.InlineCode)
        inner = self._breakable(cell.children) if is_name else self.write(cell.children)
        return f"<{tag}{attributes}>{inner}</{tag}>"

    def _box(self, box: tree.Box) -> str:
        if box.kind == "tabs":
            return self._tabs(of_kind(tree.Box, box.children))
        if box.kind == "video" and (player := self._player(box)):
            return player
        title, body = self.write(box.title), self.write(box.children)
        match box.kind:
            case "rule":
                return "<hr>\n"
            case "quote":
                return f"<blockquote>{body}</blockquote>\n"
            case "bases":
                return f'<p class="bases">Bases: <code>{body}</code></p>\n'
            case "figure":
                return f"<figure>{body}{title and f'<figcaption>{title}</figcaption>'}</figure>\n"
            case "dropdown":
                state = {"open": " open", "setup": ' class="setup"'}.get(box.variant, "")
                return f"<details{state}><summary>{title}</summary>{body}</details>\n"
        heading = f'<p class="title">{title}</p>' if title else ""
        classes = escape(f"{box.kind} {box.variant}".strip())
        if box.kind == "card" and [type(node) for node in box.title] == [tree.Link]:
            classes += " linked"
        if box.kind == "grid" and any(part.shares for part in (box, *of_kind(tree.Box, box.children))):
            classes += " columns"
        return f'<div class="{classes}"{_id(box.anchor)}{_shares(box)}>{heading}{body}</div>\n'

    def _player(self, video: tree.Box) -> str:
        """A video's player. Empty for one that a page may not load, which stays a link."""
        link = next((node for node in walk(video.children) if isinstance(node, tree.Link)), None)
        if link is None or video.variant == "hosted" or (is_remote(link.url) and not self._options.remote_images):
            return ""
        attributes = f'src="{escape(self.href(link.url))}" controls preload="metadata" {video.variant}'.strip()
        return f"<video {attributes}>{self._link(link)}</video>\n"

    def _tabs(self, tabs: list[tree.Box]) -> str:
        """Radio buttons, which switch and take the arrow keys without any script."""
        self._tab_sets += 1
        group = f"rw-tabs-{self._tab_sets}"
        selected = next((index for index, tab in enumerate(tabs) if tab.variant == "open"), 0)
        parts = (
            f'<input type="radio" name="{group}" id="{group}-{index}"{" checked" if index == selected else ""}>'
            f'<label for="{group}-{index}">{self.write(tab.title)}</label>'
            f'<div class="panel">{self.write(tab.children)}</div>'
            for index, tab in enumerate(tabs)
        )
        return f'<div class="tabs">{"".join(parts)}</div>\n'

    def _summary_row(self, row: tree.Item) -> str:
        return f'<tr><th scope="row">{self._breakable(row.term)}</th><td>{self.write(row.children)}</td></tr>\n'

    def _fields(self, fields: tree.Fields) -> str:
        rows = of_kind(tree.Field, fields.children)
        title = self._heading(tree.Heading((fields.title,))) if fields.title else ""
        if not any(row.names or row.type for row in rows):
            return title + "".join(self.write(row.children) for row in rows)
        return f'{title}<table class="fields">{"".join(map(self._field, rows))}</table>\n'

    def _field(self, row: tree.Field) -> str:
        label = f'<span class="name">{escape(", ".join(row.names))}</span> ' if row.names else ""
        if row.type:
            label += f'<span class="type">{self._breakable(row.type)}</span> '
        if row.default:
            label += f'<span class="default">default <code>{self.write(row.default)}</code></span>'
        values = f'<p class="values">{self.write(row.values)}</p>' if row.values else ""
        written = f'<p class="type">{self.write(row.written_type)}</p>' if row.written_type else ""
        text = written + self.write(row.children) + values
        return f'<tr{_id(row.anchor)}><th scope="row">{label}</th><td>{text}</td></tr>\n'

    def _entry(self, entry: tree.Entry) -> str:
        declarations = "".join(
            self._declaration(declaration) for declaration in of_kind(tree.Declaration, entry.declarations)
        )
        notes = [
            f'<span class="label {escape(badge.replace(" ", "-"))}">{escape(badge)}</span>' for badge in entry.badges
        ]
        if entry.inherited_from:
            notes.append(f'<span class="label">inherited from {self.write(entry.inherited_from)}</span>')
        if entry.source and (url := self._repository.link(entry.source.file, entry.source.line, entry.end_line)):
            notes.append(f'<a class="source" href="{escape(url)}">source</a>')
        tools = f'<span class="tools">{" ".join(notes)}{_permalink(entry.anchor)}</span>'
        outer, self._level = self._level, self._level + 1
        body = self.write(self._with_users(entry))
        self._level = outer
        signature = f'<div class="signature">{tools}{declarations}</div>\n'
        body = f'<div class="body">{body}</div>' if body else ""
        return f'<section class="entry"{_id(entry.anchor)}>{signature}{body}</section>\n'

    def _with_users(self, entry: tree.Entry) -> Nodes:
        """An entry's content, with the examples that use it listed before its members."""
        users = self._code_links.users.get(entry.anchor)
        if not users:
            return entry.children
        shown, rest = users[:_MOST_USERS_UNFOLDED], users[_MOST_USERS_UNFOLDED:]
        parts: list[Node] = [tree.Paragraph((tree.Span("strong", ("Used in",)), " ", *with_commas(shown)))]
        if rest:
            parts.append(tree.Box("dropdown", (tree.Paragraph(with_commas(rest)),), (f"and {len(rest):,} more",)))
        children = entry.children
        at = next(
            (at for at, node in enumerate(children) if isinstance(node, (tree.Entry, tree.Summary))), len(children)
        )
        if 0 < at < len(children) and isinstance(children[at - 1], tree.Heading):
            at -= 1  # It is the members' title.
        return (*children[:at], tree.Box("group", tuple(parts), variant="used-in"), *children[at:])

    def _declaration(self, node: tree.Declaration) -> str:
        arguments = of_kind(tree.Argument, node.parameters)
        above, beside = (node.template, ()) if node.is_cpp else ((), node.template)
        text = f'<span class="type template">{self.write(above)}</span>' if above else ""
        text += f'<span class="k">{node.keyword}</span> ' if node.keyword else ""
        text += f'<span class="type">{self.write(node.prefix)}</span>' if node.prefix else ""
        qualifier = self._breakable((node.qualifier,)) + ("::" if node.is_cpp else ".")
        text += f'<span class="qualifier">{qualifier}</span><wbr>' if node.qualifier else ""
        text += f'<span class="name">{escape(node.name)}</span>'
        text += f'<span class="type">{self.write(beside)}</span>' if beside else ""
        if node.is_call:
            last = len(arguments) - 1
            inner = (
                f'<span class="argument">{self._argument(argument)}{", " if at < last else ""}</span>'
                for at, argument in enumerate(arguments)
            )
            text += f'(<span class="arguments">{"".join(inner)}</span>)'
        if node.type:
            text += f'{" → " if node.is_call else ": "}<span class="type">{self.write(node.type)}</span>'
        if node.value:
            text += f' = <span class="value">{self.write(node.value)}</span>'
        text += f'<span class="type">{self.write(node.suffix)}</span>' if node.suffix else ""
        return f'<code class="{_declaration_classes(node, arguments)}">{text}</code>'

    def _argument(self, argument: tree.Argument) -> str:
        text = escape(argument.name)
        if argument.type:
            text += f'{": " if text else ""}<span class="type">{self.write(argument.type)}</span>'
        if argument.default:
            text += f'{" = " if argument.type else "="}<span class="value">{self.write(argument.default)}</span>'
        return text


@lru_cache(maxsize=4096)
def from_page(url: str, root: str) -> str:
    """An address from the site's root, for a page whose way to that is ``root``."""
    return url if is_remote(url) or url.startswith(("#", "/")) else root + url


@lru_cache(maxsize=2048)  # The same types and qualifiers come up on every page.
def _with_breaks(written: str) -> str:
    return _TAG_OR_DOT.sub(lambda match: match[1] or f"{match[0]}<wbr>", written)


def _declaration_classes(node: tree.Declaration, arguments: list[tree.Argument]) -> str:
    """The classes that set a signature on one line, with a line for each parameter, or packed into few lines."""
    if len(arguments) < 2:
        return "declaration"
    if len(arguments) > _MOST_LINES:
        return "declaration packed"
    length = len(node.keyword + node.qualifier + node.name + plain_text(node.type + node.prefix + node.suffix))
    length += 0 if node.is_cpp else len(plain_text(node.template))
    for argument in arguments:
        punctuation = 5 if argument.type else 2
        length += len(argument.name + plain_text(argument.type + argument.default)) + punctuation
        if length > _ONE_LINE:
            return "declaration tall"
    return "declaration"


def _formula(math: tree.Math) -> str:
    """A formula that may be wider than a phone scrolls within its own box."""
    formula = math.mathml.replace(*_VECTOR_ARROW) or f'<code class="latex">{escape(math.latex)}</code>'
    if math.display:
        return f'<span class="formula">{formula}</span>'
    is_long = math.mathml and len(math.latex) > _SHORT_FORMULA
    return f'<span class="long-formula">{formula}</span>' if is_long else formula


def _shares(box: tree.Box) -> str:
    values = ";".join(f"--{screen}:{share:.4f}" for screen, share in zip(_SCREENS, box.shares, strict=False))
    return f' style="{values}"' if values else ""


def _id(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""


def _permalink(anchor: str) -> str:
    if not anchor:
        return ""
    return f'<a class="permalink" href="{escape(fragment(anchor))}" aria-label="Link to this place"></a>'
