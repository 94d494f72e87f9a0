"""reStructuredText. docutils finds the structure; the directives and roles are our own."""
