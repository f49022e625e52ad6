"""Links migrations and `db/schema.rb` to the tables and columns that they make."""

from graphify.languages.ruby.reading import RubyFile, RubyInvocation
from graphify.languages.ruby.records import Value
from graphify.model import ids, paths
from graphify.model.links import Links
from graphify.toolkit.orm import tables
from graphify.toolkit.sql.link import link_alteration

from .schema import STATEMENTS, is_dump, steps_of

_BASE = "ActiveRecord::Migration"


def link(file: RubyFile, links: Links) -> None:
    if is_dump(file.path):
        for step in [step for call in file.invocations(*STATEMENTS) for step in steps_of(call)]:
            link_alteration(ids.file_id(file.path), tables.alteration_of(step), links)
        return
    for name, id, _ in file.classes():
        if file.code.is_a(Value(name), _BASE) and paths.name(file.path)[0].isdecimal():
            steps = [
                step
                for call in filter(_runs_forward, file.invocations(*STATEMENTS))
                for step in steps_of(call)
            ]
            tables.link_migration(links, id, paths.name(file.path), (), steps)
            return


def _runs_forward(call: RubyInvocation) -> bool:
    around = [call.holder.rpartition(".")[2].partition("#")[0]]
    outer = call.outer()
    while outer:
        around.append(outer.name)
        outer = outer.outer()
    return not {"down", "revert"}.intersection(around)
