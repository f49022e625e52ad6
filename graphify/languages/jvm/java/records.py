"""The names that Java's extractor and linker share."""

# Starts the key of a nested type whose plain name an earlier field took. The entry is its numbered name.
NUMBERED_TYPE = "numbered "
# The flag of a type whose generated members are all published, unless a `lombok.config` renames them.
BY_LOMBOK = "lombok"
# The flag of a method or a type that Lombok makes, such as a builder. It has no node.
GENERATED = "generated"

# The flag of `import module`. With a module's name after it, it is the key that its `module-info` declares.
MODULE = "module"
# The key of the entry that lists the packages which a `module-info` exports to all.
EXPORTS = "exports"
