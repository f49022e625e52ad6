"""The list of languages. The rest of graphify reaches a language only through this package."""
