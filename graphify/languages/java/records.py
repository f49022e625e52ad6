"""The names that Java's extractor and linker share."""

# Starts the key of a nested type whose plain name an earlier field took. The entry is its numbered name.
NUMBERED_TYPE = "numbered "
