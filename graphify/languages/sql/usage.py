"""What a comment is in SQL."""

from graphify.model.usage import SINGLE_QUOTED, Usage

USAGE = Usage(comment=r"--[^\n]*|/\*(?s:.*?)\*/", string=SINGLE_QUOTED)
