"""Writes the linked model as HTML, JSON or terminal text."""
