"""gin: routes in groups, and middleware."""

from graphify.toolkit.web.go_servers import METHODS, framework

PACKAGE = "github.com/gin-gonic/gin"
_STATIC = ("Static", "StaticFS", "StaticFile", "StaticFileFS")

FRAMEWORK = framework(
    "gin",
    (PACKAGE,),
    (*METHODS, *_STATIC, "Any", "Handle", "Match", "Group", "Use"),
    passed_on=(b"gin.New(", b"gin.Default(", b"gin.Engine", b"gin.RouterGroup", b"gin.IRoute", b".Group("),
)
