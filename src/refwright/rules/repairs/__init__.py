"""Works out the edits with which ``--unsafe-fixes`` adds what a maintainer forgot.

Each copies what the project has already written elsewhere, and none makes up prose. Where the place or the style is in
doubt, there is no edit.
"""
