"""Django and its REST framework: routes, settings, models, templates, commands, signals and test clients."""

from graphify.model.frameworks import Framework

FRAMEWORK = Framework(
    "django",
    languages=("python",),
    packages=(
        "django",
        "rest_framework",
    ),
    literals=(),
    shared=("setdefault",),
    variables=(
        "INSTALLED_APPS",
        "ROOT_URLCONF",
    ),
    types=(),
    linkers=(),
)
