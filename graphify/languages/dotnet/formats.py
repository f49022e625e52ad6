"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Format

FORMATS: tuple[Format, ...] = ()
