"""What the rules, the coverage and the examples are given: the docs, laid beside the code.

Start at :class:`~refwright.survey.docs.Survey`. It holds the parts of each docstring and the code blocks of each page.
It only describes them. Judging is left to ``rules``, and running to ``examples``.
"""
