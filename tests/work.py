"""Measures the work behind a build by what it recorded, which is the same on every machine."""

from graphify.store.database import Store
from tests.scenario import Project


def recorded_questions(project):
    """Returns the number of questions that the files and the derived tables rest on."""
    with Store.read(project.output) as store:
        tables = ("askers", "derived_askers")
        return sum(store.connection.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables)


def growth(folder, shape, size=20):
    """Returns how many times the questions multiply when `shape(size)` gives four times the files."""
    counts = []
    for count in (size, 4 * size):
        project = Project(folder / str(count))
        project.write(shape(count))
        counts.append(recorded_questions(project))
    return counts[1] / counts[0]
