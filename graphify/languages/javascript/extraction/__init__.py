"""Turns a script into its definitions, symbols and call sites. Only this part needs a parser."""
