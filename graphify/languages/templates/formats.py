"""Lists the files that this language reads. It is imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Format

LANGUAGE = "template"
_JINJA_SUFFIX = r"\.(?:j2|jinja2?)$"
# Finds the paths that only Jinja's templates have.
JINJA_PATH = rf"(?:^|/)jinja2?/|{_JINJA_SUFFIX}"
_IN_FOLDER = r"(?:^|/)(?:[\w-]*templates|jinja2?)/.*\.(?:atom|csv|eml|html?|ics|rss|tex|text|txt|xhtml|xml)$"

FORMATS: tuple[Format, ...] = (
    Format(
        "template",
        LANGUAGE,
        extractor="graphify.languages.templates.extract:extract",
        linker="graphify.languages.templates.link:link",
        optional_paths=f"{_IN_FOLDER}|{_JINJA_SUFFIX}",
    ),
)
