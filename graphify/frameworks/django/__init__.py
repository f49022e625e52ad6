"""Django and its REST framework: routes, settings, models, templates, commands, signals and test clients."""

from graphify.frameworks.django import orm
from graphify.model.frameworks import Framework
from graphify.model.suites import Launcher, SuiteConventions

FRAMEWORK = Framework(
    "django",
    languages=("python",),
    packages=(
        "django",
        "rest_framework",
        *orm.PACKAGES,
    ),
    literals=(*orm.LITERALS,),
    shared=("setdefault", *orm.SHARED),
    variables=(
        "INSTALLED_APPS",
        "ROOT_URLCONF",
    ),
    types=(*orm.TYPES,),
    linkers=(*orm.LINKERS,),
    tests=SuiteConventions(
        runners=(("django", f"{__name__}.runner:commands"),),
        launchers=(Launcher("django", "manage.py", f"{__name__}.runner:collects"),),
    ),
)
