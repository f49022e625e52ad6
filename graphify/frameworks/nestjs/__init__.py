"""NestJS: the routes of controllers, what runs around them, and providers."""

from graphify.languages.javascript.formats import LANGUAGES
from graphify.model.frameworks import Framework
from graphify.toolkit.reading import EVERY_DECORATOR
from graphify.toolkit.web.script_servers import PASSES_ROUTER

COMMON, CORE, PASSPORT = "@nestjs/common", "@nestjs/core", "@nestjs/passport"
# The methods of an application that add something to all its routes.
GLOBAL_USES = ("use", "useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes", "useGlobalFilters")

FRAMEWORK = Framework(
    "nestjs",
    LANGUAGES,
    packages=(COMMON, CORE),
    literals=("applyDecorators", "provide:", "module:"),
    shared=(
        *(EVERY_DECORATOR, "@Controller", "@Module", PASSES_ROUTER, *GLOBAL_USES),
        *("create", "setGlobalPrefix", "enableVersioning", "forRoutes", "AuthGuard", "PassportStrategy"),
    ),
    results=("forRoot", "forRootAsync", "forFeature", "forFeatureAsync", "register", "registerAsync"),
    linkers=(f"{__name__}.providers:link", f"{__name__}.lifecycle:link"),
    routes=f"{__name__}.routes:routes",
    words=(b"@nestjs/", b"setGlobalPrefix"),
)
