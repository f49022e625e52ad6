"""The generic results of Spring Data 3 and of JPA, through which the project's entities come back."""

import re

from graphify.toolkit.typed.library import Library

_DATA = "org.springframework.data"
_JDK = {
    "java.lang": ("Class", "Iterable"),
    "java.util": ("List", "Optional", "Set"),
    "java.util.function": ("Function", "Predicate", "Supplier"),
    "java.util.stream": ("Stream",),
}
# Each row has a type, its bases and its members, in the form of `toolkit.typed.library`.
_SPRING_DATA = (
    (
        "util.Streamable<T>",
        "Iterable<T> Supplier<Stream<T>>",
        "filter(Predicate<T>)Streamable<T> isEmpty()boolean stream()Stream<T> toList()List<T> toSet()Set<T>",
    ),
    ("domain.Slice<T>", "Streamable<T>", "getContent()List<T> map<U>(Function<T,U>)Slice<U>"),
    ("domain.Page<T>", "Slice<T>", "map<U>(Function<T,U>)Page<U>"),
    ("domain.Pageable", "", "+ofSize(?)Pageable +unpaged()Pageable"),
    ("domain.PageRequest", "Pageable", "+of(?...)PageRequest"),
    ("domain.Sort", "Streamable<?>", "+by(?...)Sort and(?)Sort ascending()Sort descending()Sort"),
    ("repository.Repository<T,ID>", "", ""),
    (
        "repository.CrudRepository<T,ID>",
        "Repository<T,ID>",
        "count()long delete(T)void deleteAll()void deleteAll(?)void deleteAllById(?)void deleteById(ID)void"
        " existsById(ID)boolean findAll()Iterable<T> findAllById(Iterable<ID>)Iterable<T>"
        " findById(ID)Optional<T> findByIdOrNull(ID)T save<S>(S)S saveAll<S>(Iterable<S>)Iterable<S>",
    ),
    (
        "repository.ListCrudRepository<T,ID>",
        "CrudRepository<T,ID>",
        "findAll()List<T> findAllById(Iterable<ID>)List<T> saveAll<S>(Iterable<S>)List<S>",
    ),
    (
        "repository.PagingAndSortingRepository<T,ID>",
        # Before version 3 it had the methods of a `CrudRepository`.
        "CrudRepository<T,ID>",
        "findAll(Pageable)Page<T> findAll(Sort)Iterable<T>",
    ),
    (
        "jpa.repository.JpaRepository<T,ID>",
        "ListCrudRepository<T,ID> PagingAndSortingRepository<T,ID>",
        "deleteAllByIdInBatch(?)void deleteAllInBatch()void deleteAllInBatch(?)void deleteInBatch(?)void"
        " findAll(Sort)List<T> flush()void getById(ID)T getOne(ID)T getReferenceById(ID)T"
        " saveAllAndFlush<S>(Iterable<S>)List<S> saveAndFlush<S>(S)S",
    ),
    (
        "jpa.repository.JpaSpecificationExecutor<T>",
        "",
        f"count(?)long exists(?)boolean findAll({_DATA}.jpa.domain.Specification)List<T>"
        " findAll(?,Pageable)Page<T> findAll(?,Sort)List<T> findOne(?)Optional<T>",
    ),
)
_PERSISTENCE = (
    (
        "EntityManager",
        "java.lang.AutoCloseable",
        "createNamedQuery<T>(?,Class<T>)TypedQuery<T>"
        " createQuery<T>(?,Class<T>)TypedQuery<T> find<T>(Class<T>,?...)T getReference<T>(Class<T>,?)T"
        " merge<T>(T)T",
    ),
    (
        "TypedQuery<T>",
        "Query",
        "getResultList()List<T> getResultStream()Stream<T>"
        " getSingleResult()T setFirstResult(?)TypedQuery<T> setHint(?,?)TypedQuery<T>"
        " setMaxResults(?)TypedQuery<T> setParameter(?,?...)TypedQuery<T>",
    ),
)


def _table(package: str, rows: tuple[tuple[str, str, str], ...], names: dict[str, tuple[str, ...]]) -> str:
    """Returns the rows of a package, with the full names of the types in `names`."""
    full = {name: f"{home}.{name}" for home, listed in names.items() for name in listed}
    lines = []
    for type, *fields in rows:
        spelled = [re.sub(r"(?<![\w.])\w+", lambda one: full.get(one[0], one[0]), field) for field in fields]
        lines.append("\t".join([f"{package}.{type}", "interface open", *spelled]))
    return "\n".join(lines) + "\n"


LIBRARY = Library(
    _table(_DATA, _SPRING_DATA, _JDK)
    + "".join(
        [
            _table(
                f"{root}.persistence", _PERSISTENCE, _JDK | {f"{root}.persistence": ("Query", "TypedQuery")}
            )
            for root in ("jakarta", "javax")
        ]
    )
)
