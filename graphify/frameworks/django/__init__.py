"""Django and its REST framework: routes, settings, models, templates, commands, signals and test clients."""

from graphify.frameworks.django import orm, templates
from graphify.model.frameworks import Framework
from graphify.model.suites import Launcher, SuiteConventions

REVERSERS = ("reverse", "reverse_lazy")
URL_SETTINGS = ("LOGIN_URL", "LOGIN_REDIRECT_URL", "LOGOUT_REDIRECT_URL")
_VIEW_DECORATORS = (
    *("action", "api_view", "require_GET", "require_POST", "require_http_methods", "require_safe"),
    *(
        "authentication_classes",
        "parser_classes",
        "permission_classes",
        "renderer_classes",
        "throttle_classes",
    ),
    # As in `@action_name.mapping.post`.
    *("get", "post", "put", "patch", "delete"),
)

FRAMEWORK = Framework(
    "django",
    languages=("python",),
    packages=(
        "django",
        "django_hosts",
        "rest_framework",
        "rest_framework_nested",
        *orm.PACKAGES,
    ),
    literals=(
        *REVERSERS,
        *("path", "re_path", "url", "include", "i18n_patterns", "DefaultRouter", "SimpleRouter"),
        *("redirect", "resolve_url", "call_command", "import_string", "assertRedirects", "generic"),
        *("override_settings", "modify_settings", "settings"),
        *orm.LITERALS,
    ),
    shared=(
        *("setdefault", "register", "register_converter", "connect", "@receiver", "@register"),
        *(f"@{name}" for name in _VIEW_DECORATORS),
        *orm.SHARED,
        *templates.SHARED,
    ),
    variables=("INSTALLED_APPS", "ROOT_URLCONF", "host_patterns", "urlpatterns", *URL_SETTINGS),
    types=(
        f"{__name__}.types:TYPES",
        *orm.TYPES,
    ),
    routes=f"{__name__}.urlconfs:routes",
    linkers=(
        *(f"{__name__}.{part}:link" for part in ("names", "client", "named_code", "commands", "signals")),
        *orm.LINKERS,
        templates.LINKER,
    ),
    tests=SuiteConventions(
        runners=(("django", f"{__name__}.runner:commands"),),
        launchers=(Launcher("django", "manage.py", f"{__name__}.runner:collects"),),
    ),
    other_languages=(("template", templates.TEMPLATE_LINKER),),
)
