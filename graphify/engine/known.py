"""The former name of `FileTable`."""

from graphify.engine.file_table import FileTable

Known = FileTable
