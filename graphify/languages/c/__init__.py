"""C and C++, which share headers and so resolve as one language."""
