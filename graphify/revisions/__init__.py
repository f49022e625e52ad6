"""The graphs of other commits and checkouts, and what can be told by comparing them.

Nothing here changes the working tree, git's index or the live graph.
"""
