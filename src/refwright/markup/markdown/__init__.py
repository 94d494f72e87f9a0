"""Markdown: CommonMark, and the extensions of GitHub, MyST and MkDocs."""
