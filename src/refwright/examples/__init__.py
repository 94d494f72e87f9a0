"""Runs examples in other processes, and judges what they print."""
