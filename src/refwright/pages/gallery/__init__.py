"""The galleries of sphinx-gallery: a page for each script, and an index of cards for each folder.

sphinx-gallery writes reST into the docs folder, and projects include and link to what it writes. So ``indexes`` puts
the same files into the overlay, in memory, where each holds its header and one directive for its cards. ``layout`` says
which scripts there are, and ``example_page`` makes the page for one. No script is run here.
"""
