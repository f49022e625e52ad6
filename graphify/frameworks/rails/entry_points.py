"""Marks what Rails finds by its place or its name, and links the jobs that are queued for later."""

import re

from graphify.languages.ruby.reading import RubyFile
from graphify.languages.ruby.records import SINGLETON, Value
from graphify.model import ids
from graphify.model.links import Links

# The role of the classes in each folder, and which of their methods are called unseen.
_ROLES = (
    ("app/controllers/(?!concerns/)", "a Rails controller", "default_url_options|append_info_to_payload"),
    ("app/helpers/", "a Rails helper module", ""),
    ("app/(jobs|workers|sidekiq)/", "a job", "perform"),
    ("app/mailboxes/", "a mailbox", "process"),
    ("app/channels/", "a channel of Action Cable", ".*"),
    ("app/models/", "", "to_param|to_partial_path|cache_key|serializable_hash|readonly\\?|persisted\\?"),
    ("db/\\w*migrat\\w*/", "a migration", "change|up|down"),
    ("mailers/previews/", "a mailer preview", ".*"),
    ("config/(application\\.rb|initializers/)", "part of the application's start", ".*"),
    ("lib/generators/", "a Rails generator", ".*"),
)


def link(file: RubyFile, links: Links) -> None:
    for folder, role, called in _ROLES:
        if re.search(f"(^|/){folder}", file.path):
            for _, id, _ in file.classes() if role else ():
                links.entry_point(id, role)
            for _, method in file.public_methods():
                if re.fullmatch(called, method.label):
                    links.entry_point(ids.symbol_id(file.path, method.name), "called by Rails")
    for one in file.definitions:
        if one.label in (
            "table_name",
            "table_name_prefix",
            "table_name_suffix",
            "use_relative_model_naming?",
        ):
            links.entry_point(ids.symbol_id(file.path, one.name), "called by Active Record")
    # Sidekiq's first argument here is a time, so these are no calls with `perform`'s arguments.
    for call in file.invocations("perform_in", "perform_at", "perform_bulk"):
        for job in [one for one in call.receivers() if one.side == SINGLETON]:
            for perform in file.code.methods_of(Value(job.name), "perform", file.path):
                links.add(call.source, perform.targets[0], "calls", call.line, inferred=True)
