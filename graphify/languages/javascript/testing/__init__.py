"""Knows the test runners of JavaScript: what their settings collect, and how to start them."""
