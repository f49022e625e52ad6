"""What the view classes of Django and REST framework answer, and which of a subclass's members they use."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = ("get", "post", "put", "patch", "delete")
# A view answers these by itself, so they get a route only where the project writes a method for them.
AUTOMATIC_VERBS = ("head", "options", "trace")

_ITEM_ACTIONS = "retrieve update partial_update destroy"
_SUPPLIED = {
    "": "View APIView GenericAPIView ViewSet GenericViewSet",
    "get": """TemplateView ListView DetailView BaseListView BaseDetailView ArchiveIndexView YearArchiveView
        MonthArchiveView WeekArchiveView DayArchiveView TodayArchiveView DateDetailView PasswordResetDoneView
        PasswordResetCompleteView PasswordChangeDoneView JavaScriptCatalog JSONCatalog""",
    "get post put": """FormView CreateView UpdateView ProcessFormView BaseFormView BaseCreateView
        BaseUpdateView LoginView PasswordResetView PasswordResetConfirmView PasswordChangeView""",
    "get post delete": "DeleteView BaseDeleteView",
    "post delete": "DeletionMixin",
    "post": "ObtainAuthToken LogoutView",
    "list": "ListModelMixin",
    "create": "CreateModelMixin",
    "retrieve": "RetrieveModelMixin",
    "update partial_update": "UpdateModelMixin",
    "destroy": "DestroyModelMixin",
    "list retrieve": "ReadOnlyModelViewSet",
    f"list create {_ITEM_ACTIONS}": "ModelViewSet",
}
# The methods that each class of the two frameworks has, of those that answer requests.
SUPPLIED = {name: methods.split() for methods, names in _SUPPLIED.items() for name in names.split()}

LIST_ACTIONS = {"get": "list", "post": "create"}
ITEM_ACTIONS = {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"}
# The actions of each generic view of REST framework.
_GENERIC_ACTIONS = {
    "ListAPIView": "list",
    "CreateAPIView": "create",
    "ListCreateAPIView": "list create",
    "RetrieveAPIView": "retrieve",
    "UpdateAPIView": "update partial_update",
    "DestroyAPIView": "destroy",
    "RetrieveUpdateAPIView": "retrieve update partial_update",
    "RetrieveDestroyAPIView": "retrieve destroy",
    "RetrieveUpdateDestroyAPIView": _ITEM_ACTIONS,
}
# The action that each of those views runs for each method.
GENERIC_VIEWS = {
    name: {
        verb: one for verb, one in (*LIST_ACTIONS.items(), *ITEM_ACTIONS.items()) if one in actions.split()
    }
    for name, actions in _GENERIC_ACTIONS.items()
}

# The members that may be used for any request.
FOR_ALL = _words("""
    __init__ setup dispatch http_method_not_allowed test_func get_test_func has_permission
    get_permission_required handle_no_permission get_login_url get_redirect_field_name get_redirect_url
    get_queryset get_object get_slug_field get_ordering get_allow_empty get_context_data
    get_context_object_name get_template_names render_to_response get_paginate_by get_paginate_orphans
    get_paginator paginate_queryset get_dated_items get_dated_queryset get_date_field get_date_list
    get_allow_future get_year get_month get_day get_week get_form get_form_class get_form_kwargs get_initial
    get_prefix model queryset form_class template_name pattern_name initial initialize_request
    finalize_response handle_exception permission_denied throttled perform_authentication
    perform_content_negotiation check_permissions check_object_permissions check_throttles get_permissions
    get_authenticators get_authenticate_header get_throttles get_parsers get_parser_context get_renderers
    get_renderer_context get_exception_handler filter_queryset get_serializer get_serializer_class
    get_serializer_context serializer_class filterset_class
""")
_SAVING = _words("form_valid form_invalid get_success_url get_success_message success_url")
# The members that are used only on behalf of one method or action.
FOR_ONE = {
    "post": _SAVING,
    "put": _SAVING | {"post"},
    "delete": _words("get_success_url success_url"),
    "list": _words("get_paginated_response"),
    "create": _words("perform_create get_success_headers"),
    "update": _words("perform_update"),
    "partial_update": _words("update perform_update"),
    "destroy": _words("perform_destroy"),
}

# For each list of classes on a view of REST framework, the methods that it calls on them.
POLICIES = {
    "permission_classes": _words("has_permission has_object_permission get_required_permissions"),
    "authentication_classes": _words(
        "authenticate authenticate_credentials authenticate_header enforce_csrf"
    ),
    "throttle_classes": _words("allow_request get_cache_key get_rate wait"),
    "parser_classes": _words("parse"),
    "renderer_classes": _words("render"),
    "versioning_class": _words("determine_version"),
    "filter_backends": _words("filter_queryset get_ordering get_search_fields get_search_terms"),
    "pagination_class": _words("paginate_queryset get_paginated_response get_page_size"),
}
# Only generic views use these.
GENERIC_POLICIES = ("filter_backends", "pagination_class")

# A feed also uses every member whose name starts with `item`.
FEED = _words("""
    __call__ get_object get_feed get_context_data title link description subtitle feed_url feed_guid
    categories feed_copyright feed_extra_kwargs feed_type author_name author_email author_link ttl
    stylesheets
""")
SITEMAP = _words("""
    __init__ items location lastmod changefreq priority get_urls get_latest_lastmod get_languages_for_item
    get_protocol get_domain paginator _urls
""")
