"""React: the parts of its API that pass on a project's types."""

from graphify.languages.javascript.formats import LANGUAGES
from graphify.model.frameworks import Framework

FRAMEWORK = Framework("react", LANGUAGES, packages=("react",), types=(f"{__name__}.types:TYPES",))
