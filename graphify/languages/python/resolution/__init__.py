"""Turns a Python file's facts into links, by evaluating its terms. Nothing here imports a parser.

`evaluation`, `members` and `calls` are mutually recursive, as the language is: a base class can be the
result of a call, and a call's result an attribute of a base class.
"""
