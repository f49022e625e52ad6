"""A small framework, built on what Ruby offers to frameworks."""

import pytest

from graphify.languages.ruby.library import AddedMethod, Library
from graphify.languages.ruby.records import SINGLETON, Value
from graphify.model.facts import Definition
from graphify.model.frameworks import Framework
from graphify.model.ids import symbol_id
from graphify.registry import frameworks


def methods(macro):
    if macro.name == "owns" and (name := macro.argument(0).text()):
        owned = macro.code.resolve(macro.argument(None, "class_name").text(), macro.path, macro.owner)
        yield AddedMethod(name, result=(Value("Toy::List", items=(Value(owned),)),))


def result(call, receiver):
    if (
        receiver
        and receiver.side == SINGLETON
        and call.name == "find"
        and call.code.is_a(receiver, "Toy::Model")
    ):
        yield Value(receiver.name)


def block_self(call, receiver):
    if receiver and call.name == "before_save":
        yield Value(receiver.name)


def link(file, links):
    for call in file.invocations("before_save"):
        for name in call.argument(0).texts():
            found = file.code.member(call.enclosing_class(), name).symbols()
            links.use(
                call.source, "callback", name, call.line, [t for one in found for t in one.targets], "calls"
            )
    for draw in file.code.invocations("draw", file.path):
        for group in draw.inner():
            for route in group.inner():
                [(path, action)] = route.options.entries()
                label, line = f"GET /{route.outer().argument(0).text()}/{path}", file.line_of(route.key)
                links.define(Definition(label, label, "route", line, line))
                owner, name = action.text().split("#")
                [method] = file.code.member(file.code.find(owner, file.path)[0], name).symbols()
                links.add(symbol_id(file.path, label), method.targets[0], "calls", line)


LIBRARY = Library(result=result, block_self=block_self, methods=methods)
TOY = Framework(
    "toy",
    ("ruby",),
    ("toy",),
    shared=("owns", "draw"),
    types=(f"{__name__}:LIBRARY",),
    linkers=(f"{__name__}:link",),
)


@pytest.fixture
def toy(monkeypatch):
    def forget():
        for cached in (frameworks.all_frameworks, frameworks.interests_of):
            cached.cache_clear()

    with monkeypatch.context() as patch:
        patch.setattr(frameworks, "own_frameworks", lambda: (TOY,))
        forget()
        yield
    forget()


def test_a_gemfile_switches_on_a_framework_s_types_macros_and_edges(project, toy):
    project.write("""
        #- Gemfile
        gem "other"
        #- user.rb
        class User < Toy::Model
          NAME = "Post".freeze
          owns :posts, class_name: NAME
          before_save :tidy
          before_save -> { posts }
          def tidy; end
        end
        #- post.rb
        class Post
          def title; end
        end
        #- use.rb
        User.find(1).posts.first.title
        #- routes.rb
        Toy.routes.draw do
          namespace(:admin) { get "title" => "Post#title" }
        end
    """)
    assert project.targets("use.rb", "calls") == set()
    project.edit("Gemfile", "other", "toy")
    assert project.targets("use.rb", "calls") == {"user.rb::User.posts", "post.rb::Post.title"}
    assert project.targets("user.rb::User", "calls") == {"user.rb::User.tidy", "user.rb::User.posts"}
    assert project.routes() == {"GET /admin/title": {"Post.title"}}
    project.edit("user.rb", '"Post"', '"Draft"')
    assert project.targets("use.rb", "calls") == {"user.rb::User.posts"}
