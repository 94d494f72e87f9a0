"""sphinxcontrib-video and sphinxcontrib-youtube. A video on another host is a link, so that a page loads nothing."""

from urllib.parse import quote

from refwright.model.tree import Box, Directive, Link, Nodes, Paragraph, Ref, RefRole
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause

_WATCH_PAGES = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/"}


def video(draft: Draft, directive: Directive) -> Nodes:
    """``video``. A second file in its argument is the same video in another format."""
    if not directive.argument:
        draft.report(directive.at, Cause.MALFORMED_MARKUP, "'video' needs a file or an address")
        return draft.expand(directive.children)
    source, options = directive.argument.split()[0], directive.options
    name = options.get("alt") or source.partition("?")[0].rpartition("/")[2] or source
    placed = draft.expand((Ref(RefRole.DOWNLOAD, source, (name,), directive.at),))
    if not isinstance(placed[0], (Link, Ref)):
        return ()
    flags = " ".join(flag for flag in ("loop", "muted") if flag in options)
    player = Box("video", (Paragraph(placed),), variant=flags)
    caption = (options["caption"],) if options.get("caption") else ()
    return (Box("figure", (player,), caption) if caption else player, *draft.expand(directive.children))


def hosted_video(draft: Draft, directive: Directive) -> Nodes:
    """``youtube`` and ``vimeo``, whose argument is the video's id or its address."""
    argument = directive.argument
    url = argument if is_remote(argument) else _WATCH_PAGES[directive.name] + quote(argument, safe="?&=")
    return draft.expand((Box("video", (Paragraph((Link(url, (url,), directive.at),)),), variant="hosted"),))


EXTENSION = Extension(
    names=("sphinxcontrib.video", "sphinxcontrib.youtube"),
    effect="A player for a video of the project's, and a link to any other",
    directives={"video": video, **dict.fromkeys(_WATCH_PAGES, hosted_video)},
    is_always_understood=True,
)
