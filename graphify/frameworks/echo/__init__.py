"""echo: routes in groups, and middleware."""

from graphify.toolkit.web.go_servers import METHODS, framework

PACKAGE = "github.com/labstack/echo"
_STATIC = ("Static", "StaticFS", "File", "FileFS")

FRAMEWORK = framework(
    "echo",
    (PACKAGE,),
    (*METHODS, *_STATIC, "Any", "Match", "Group", "Host", "Use", "Pre"),
    passed_on=(b"echo.New(", b"echo.Echo", b"echo.Group", b".Group("),
)
