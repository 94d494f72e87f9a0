"""Making one page: its directives are expanded and its anchors claimed.

A page starts as a :class:`~refwright.pages.draft.Draft`, draws on the project's
:class:`~refwright.pages.library.Library`, and ends in :func:`~refwright.pages.assemble.finish`. Pages are made side by
side and cached one by one, so nothing here may look at another page. Cross-references are left for ``resolve``.
"""
