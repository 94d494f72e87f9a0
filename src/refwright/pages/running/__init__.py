"""Code on a page whose outputs come from running it: notebooks, gallery scripts, plots and executed fences.

Nothing here runs anything. A page *hands in* its code, and gets back what an earlier ``--run`` left for exactly that
code in the outputs folder. Start at :mod:`~refwright.pages.running.store`. A notebook or a script hands in its cells
at once, through :mod:`~refwright.pages.running.notebooks`. Directives and fences come one by one, so those that share a
namespace wait in :mod:`~refwright.pages.running.sessions` until the page is whole.
"""
