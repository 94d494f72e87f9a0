"""How much of the public API is described, published and shown by example.

Start at :func:`~refwright.coverage.measure.measure`, which gives one row for each public symbol of a survey. Nothing
here runs code, reports a fault or formats a table.
"""
