"""What C++ names mean, and the entries and pages that show them."""
