"""What a comment is in Markdown. One that is shown in a code span or block is only an example."""

from graphify.model.usage import Usage

USAGE = Usage(
    comment=r"<!--(?s:.*?)-->|\{/\*(?s:.*?)\*/\}",
    string=r"```(?s:.*?)```|`[^`\n]+`",
    documents_with_code=(".mdx",),
)
