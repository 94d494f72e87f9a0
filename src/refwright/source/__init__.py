"""Files, positions, text that remembers where it came from, and diagnostics."""
