"""The sections of Google, NumPy and field-list docstrings."""
