"""SQL in Python's strings, data frames, and the keys of HTTP responses: which columns the code relies on."""

from graphify.model.frameworks import Framework, Pass

FRAMEWORK = Framework(
    "python_data",
    languages=("python",),
    # Any library may run SQL, so no import shows that a file does.
    packages=(),
    own_pass=Pass(f"{__name__}.facts:extract", f"{__name__}.facts:link", embeds=(b"execute",)),
    data_flow=f"{__name__}.flow:flow_of_source",
    frame_libraries=("ext:python:pandas", "ext:python:polars"),
)
