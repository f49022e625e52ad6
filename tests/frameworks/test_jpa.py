"""JPA's entities, and the queries of Spring Data and of an `EntityManager`."""

import pytest

ZOO = '''
    #- Base.java
    import jakarta.persistence.*;
    @MappedSuperclass class Base { @Id Long id; static int count; }
    @Embeddable class Address { String city; String zipCode; }
    #- HeadKeeper.java
    import jakarta.persistence.*;
    import java.util.*;
    @Entity @NamedQueries(@NamedQuery(name = "all", query = "from HeadKeeper"))
    class HeadKeeper extends Base {
        String lastName;
        @Transient int age;
        transient int mood;
        @AttributeOverride(name = "city", column = @Column(name = "town")) Address home;
        @OneToMany(mappedBy = "keeper") List<Animal> animals;
        @ManyToMany @JoinTable(name = "likes", joinColumns = @JoinColumn(name = "who")) Set<Animal> liked;
        void page() {}
    }
    #- Animal.java
    import jakarta.persistence.*;
    @Entity @Table(name = "animals") @lombok.Getter class Animal extends Base {
        @Column(name = "nick") String name;
        @ManyToOne HeadKeeper keeper;
    }
    @Entity class Cat extends Animal { int lives; }
    #- Animals.java
    import java.util.List;
    import org.springframework.data.jpa.repository.*;
    interface Store<T> extends JpaRepository<T, Long> {}
    interface Animals extends Store<Animal> {
        List<Animal> findTop3ByKeeperHomeCityIgnoreCaseAndIdInOrderByNameDesc();
        void deleteByKeeper_Id();
        @Query("""
            select a from Animal a left join fetch a.keeper as k join k.home h
            where k.lastName = 'a.name' and extract(year from a.id) = h.city""") List<Animal> joined();
        @Query("update #{#entityName} a set a.name = ?1 where a.id = ?2") void rename();
        @Query(value = "select nick from " + "animals where id = :id", nativeQuery = true) String plain();
        default void empty() { deleteAll(); }
    }
    #- Rounds.java
    import jakarta.persistence.EntityManager;
    import org.springframework.data.domain.PageRequest;
    class Rounds {
        Animals animals; EntityManager manager; java.util.List<Animal> list;
        void one() { animals.findById(1L).orElseThrow().getKeeper().page(); }
        void paged() { animals.findAll(PageRequest.of(0, 5)).forEach(a -> a.getKeeper().page()); }
        void keep() { list.forEach(animals::save); }
        void hire(HeadKeeper keeper) { manager.merge(keeper).page(); manager.find(Cat.class, 1); }
        void named() { manager.createNamedQuery("all", HeadKeeper.class).getSingleResult().page(); }
    }
'''


@pytest.fixture(scope="module")
def zoo(built_project):
    return built_project(ZOO)


def stored(project, source, relation):
    """Returns the tables and columns that are linked to the nodes whose names start so."""
    ends = [end for start, end in project.edges(relation) if start.partition("::")[2].startswith(source)]
    names = [end.partition(":")[2] for end in ends if project.nodes[end]["kind"] in ("table", "column")]
    return " ".join(sorted({name.replace("::", ".") for name in names}))


def test_entities(zoo):
    assert stored(zoo, "HeadKeeper", "references") == (
        "head_keeper head_keeper.id head_keeper.last_name head_keeper.town head_keeper.zip_code likes"
    )
    assert stored(zoo, "Animal.keeper", "references") == "animals.keeper_id head_keeper.id"
    assert stored(zoo, "Cat.lives", "references") == "animals.lives"


@pytest.mark.parametrize(
    ("source", "reads", "writes"),
    [
        (
            "Animals.findTop3",
            "animals animals.id animals.keeper_id animals.nick head_keeper head_keeper.town",
            "",
        ),
        ("Animals.deleteBy", "animals animals.keeper_id", "animals"),
        (
            "Animals.joined",
            "animals animals.id animals.keeper_id head_keeper head_keeper.last_name head_keeper.town",
            "",
        ),
        ("Animals.rename", "animals animals.id", "animals animals.nick"),
        ("Animals.plain", "animals animals.id animals.nick", ""),
        ("Animals.empty", "", "animals"),
        ("Rounds.one", "animals animals.id", ""),
        ("Rounds.keep", "", "animals"),
        ("Rounds.hire", "animals", "head_keeper"),
        ("Rounds.named", "head_keeper", ""),
    ],
)
def test_queries(zoo, source, reads, writes):
    assert (stored(zoo, source, "reads"), stored(zoo, source, "writes")) == (reads, writes)


def test_results_have_the_entity_for_their_type(zoo):
    callers = {start for start, end in zoo.edges("calls") if end.endswith("page()")}
    assert callers == {
        f"Rounds.java::Rounds.{name}" for name in ("one()", "paged()", "hire(HeadKeeper)", "named()")
    }


def test_review_fails_on_a_renamed_property_that_a_query_names(project):
    project.git("init")
    project.commit(ZOO)
    project.update()
    assert project.edit("Animal.java", "{ int lives; }", "{ int lives; int toys; }").relinked <= 2
    project.edit("HeadKeeper.java", "lastName", "surname")
    project.commit()
    report = project.run("review", "--base", "HEAD~1", "--dry-run", status=1).stdout
    assert "uses the model field HeadKeeper.lastName" in report
