"""The routes of Go's `net/http`: patterns on a `ServeMux`, and muxes inside each other."""

from graphify.toolkit.web.go_servers import HTTP, framework

DECLARING = ("Handle", "HandleFunc")

FRAMEWORK = framework("net_http", (HTTP,), (*DECLARING, "NewServeMux"), passed_on=(b"ServeMux",))
