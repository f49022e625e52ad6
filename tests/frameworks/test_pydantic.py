"""What runs when a Pydantic model is validated."""


def test_a_model_leads_to_its_validators_factories_and_inner_models(project):
    project.write("""
        #- base.py
        from pydantic import BaseModel, field_validator
        def now(): ...
        class Tag(BaseModel):
            @field_validator("name")
            def stripped(cls, value): ...
            def plain(self): ...
        #- post.py
        from pydantic import BaseModel, Field
        from base import Tag, now
        class Post(BaseModel):
            tags: list[Tag] | None = None
            made: int = Field(default_factory=now)
    """)
    assert project.targets("base.py::Tag", "calls") == {"base.py::Tag.stripped"}
    assert project.targets("post.py::Post", "calls") == {"base.py::now"}
    assert project.targets("post.py::Post", "references") == {"base.py::Tag"}
    project.edit("base.py", "Tag(BaseModel)", "Tag")
    assert project.targets("post.py::Post", "references") == set()
