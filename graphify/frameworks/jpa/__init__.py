"""JPA and Spring Data JPA: entities to their tables, and the queries that read and write those."""

from graphify.model.frameworks import Framework

# The methods that every repository may inherit. Those of the first two lists go by the entity's id.
READS_BY_ID = (
    "existsById",
    "findAllById",
    "findById",
    "findByIdOrNull",
    "getById",
    "getOne",
    "getReferenceById",
)
WRITES_BY_ID = ("deleteAllById", "deleteAllByIdInBatch", "deleteById")
READS = (*READS_BY_ID, "count", "exists", "findAll", "findBy", "findOne")
WRITES = (
    *WRITES_BY_ID,
    *("delete", "deleteAll", "deleteAllInBatch", "deleteInBatch"),
    *("save", "saveAll", "saveAllAndFlush", "saveAndFlush"),
)
# The methods of an `EntityManager`, of Hibernate's `Session` and of a criteria query.
TAKE_CLASS = ("find", "from", "getReference")
TAKE_ENTITY = ("merge", "persist", "remove", "save", "saveOrUpdate", "update", "delete")
TAKE_QUERY = ("createQuery", "createNativeQuery", "createNamedQuery")
RELATIONSHIPS = ("ManyToMany", "ManyToOne", "OneToMany", "OneToOne")
CALLBACKS = (
    "PostLoad",
    *(when + what for when in ("Pre", "Post") for what in ("Persist", "Remove", "Update")),
)
_ANNOTATIONS = (
    "AttributeOverride AttributeOverrides CollectionTable Column ElementCollection Embeddable Embedded"
    " EmbeddedId Entity Formula Id Inheritance JoinColumn JoinColumns JoinTable MappedSuperclass MapsId"
    " NamedNativeQueries NamedNativeQuery NamedQueries NamedQuery NativeQuery PrimaryKeyJoinColumn Procedure"
    " Query Table Transient"
)

FRAMEWORK = Framework(
    "jpa",
    languages=("java",),
    packages=("jakarta.persistence", "javax.persistence", "org.springframework.data"),
    literals=(*READS, *WRITES, *TAKE_CLASS, *TAKE_ENTITY, *TAKE_QUERY),
    shared=tuple([f"@{name}" for name in (*_ANNOTATIONS.split(), *RELATIONSHIPS, *CALLBACKS)]),
    words=(b".persistence", b"springframework", b"hibernate", b"repo", b"dao", b"entitymanager"),
    types=(f"{__name__}.types:LIBRARY",),
    linkers=(f"{__name__}.declarations:link", f"{__name__}.repositories:link", f"{__name__}.sessions:link"),
)
