"""Kotlin: its syntax in `extraction`, and its rules for names and calls here.

Types have the names that they have at run time, so `String` and `MutableList` are Java's, and `Int` is
`java.lang.Integer`. Declarations are published in the same index as Java's.
"""
