"""The rules of ``check``, one to a file, and what they share."""
