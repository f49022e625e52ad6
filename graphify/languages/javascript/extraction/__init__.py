"""From the text of a script to its definitions, symbols and sites. Only this part needs a parser."""
