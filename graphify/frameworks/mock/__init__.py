"""`unittest.mock`, pytest-mock and pytest's `monkeypatch`: a patch uses what it names in a string."""

from graphify.model.frameworks import Framework

FRAMEWORK = Framework(
    "mock",
    languages=("python",),
    packages=("unittest", "mock", "pytest", "pytest_mock"),
    literals=("patch", "object", "multiple", "spy", "setattr", "delattr"),
    linkers=(f"{__name__}.patches:link",),
)
