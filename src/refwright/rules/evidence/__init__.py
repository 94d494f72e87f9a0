"""What several rules need to know about a project, such as which docstring entry belongs to which parameter.

Start at :class:`~refwright.rules.evidence.case.Case`, which every rule is given, and which works each thing out on
first use. Nothing here reports a fault or imports a rule.
"""
