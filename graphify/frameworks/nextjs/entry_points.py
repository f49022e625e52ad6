"""Marks the exports that Next.js calls because of their file's name."""

from graphify.model import paths
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import METHODS, mark_exports

from .applications import application_of
from .routes import APP_EXPORTS, AROUND_PAGES, GENERATED, MIDDLEWARE, PAGES_EXPORTS

# The exports and the role of the files in `app`, by their stem.
_IN_APP = {
    "page": (APP_EXPORTS, "part of a Next.js page"),
    "route": ((*METHODS, "generateStaticParams"), "a Next.js route handler"),
    **dict.fromkeys(
        (*AROUND_PAGES, "global-not-found", "forbidden", "unauthorized"),
        (APP_EXPORTS, "part of a Next.js layout"),
    ),
    **dict.fromkeys(
        GENERATED, (("default", "generateSitemaps", "generateImageMetadata"), "a source of Next.js metadata")
    ),
}
# The same for the files beside `app` and `pages`.
_BESIDE = {
    **dict.fromkeys(MIDDLEWARE, (("default", *MIDDLEWARE), "Next.js middleware")),
    "instrumentation": (("register", "onRequestError"), "a Next.js hook"),
    "instrumentation-client": (("onRouterTransitionStart",), "a Next.js hook"),
    "mdx-components": (("useMDXComponents",), "a Next.js hook"),
}


def link(file: SourceFile, links: Links) -> None:
    application = application_of(file.lookup, file.path)
    if application is None or not (stem := application.stem_of(file.path)):
        return
    above = set(paths.ancestors(file.path))
    if paths.child(application.source, "pages") in above:
        mark_exports(file, (*PAGES_EXPORTS, "reportWebVitals"), "part of a Next.js page", links)
    elif paths.child(application.source, "app") in above and stem in _IN_APP:
        mark_exports(file, *_IN_APP[stem], links)
    elif paths.parent(file.path) in (application.root, application.source) and stem in _BESIDE:
        mark_exports(file, *_BESIDE[stem], links)
