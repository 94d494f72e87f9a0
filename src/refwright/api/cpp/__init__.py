"""What a C++ name means.

``lookup`` joins the declarations of all headers and follows C++'s rules of scope. ``absence`` decides whether a name
that was not found is certainly missing. Neither parses a header: that is the job of ``extract.cpp``.
"""
