"""Flask: routes under their blueprints, `url_for`, handlers, commands and the test client."""

from graphify.model.frameworks import Framework

RESOURCE_PACKAGES = ("flask_restful", "flask_restx", "flask_restplus")
# Each has a `current_user`, which stands for what one of the loaders returns.
LOGIN_PACKAGES = ("flask_login", "flask_security", "flask_jwt_extended")
USER_LOADERS = ("user_loader", "request_loader", "user_lookup_loader")
ROUTE_DECORATORS = ("route", "get", "post", "put", "patch", "delete")
# These register a function for the requests to one blueprint, or to the application that they are called on.
HOOKS = (
    "before_request",
    "before_first_request",
    "after_request",
    "teardown_request",
    "teardown_appcontext",
    "context_processor",
    "url_value_preprocessor",
    "url_defaults",
    "errorhandler",
    "register_error_handler",
)
# With these, a blueprint registers a function for all requests.
APPLICATION_HOOKS = (
    "before_app_request",
    "before_app_first_request",
    "after_app_request",
    "teardown_app_request",
    "app_context_processor",
    "app_url_value_preprocessor",
    "app_url_defaults",
    "app_errorhandler",
)

FRAMEWORK = Framework(
    "flask",
    languages=("python",),
    packages=("flask", *RESOURCE_PACKAGES, *LOGIN_PACKAGES),
    literals=("Flask", "Blueprint", "Namespace", "as_view", "url_for"),
    shared=(
        *(f"@{name}" for name in ROUTE_DECORATORS),
        *(f"{name}()" for name in ROUTE_DECORATORS),
        *HOOKS,
        *APPLICATION_HOOKS,
        *USER_LOADERS,
        *("add_url_rule", "register_blueprint", "from_object", "from_mapping"),
        *("Api", "init_app", "namespace", "add_namespace", "add_resource", "@resource"),
    ),
    types=(f"{__name__}.types:TYPES",),
    linkers=(f"{__name__}.handlers:link", f"{__name__}.requests:link", f"{__name__}.settings:link"),
    routes=f"{__name__}.routes:routes",
)
