SHOP = """
    #- shop.h
    namespace store {
    class Item;
    class SHOP_API Base {
     public:
      virtual void open() = 0;
      void close();
    };
    class SHOP_API Shop final : public Base {
      Q_OBJECT
     public:
      explicit Shop(int size = 1);
      void open() override;
      SHOP_API Item* add(const Item& item, int count = 1) LOCKS_EXCLUDED(lock_);
      void add(double weight);
      static Shop* make();
     private:
      Item* last_ GUARDED_BY(lock_);
    };
    }
    #- item.hpp
    namespace store { struct Item { int price() const { return 1; } }; inline void show(Item) {} }
    #- shop.cpp
    #include "shop.h"
    #include "item.hpp"
    using namespace store;
    Shop::Shop(int size) {}
    void Shop::open() { close(); last_->price(); }
    void store::Base::close() {}
    namespace store {
    Item* Shop::add(store::Item const& item, int count) { return last_; }
    void Shop::add(const double weight) {}
    Shop* Shop::make() { return new Shop; }
    }
"""


def calls(project, code):
    project.write(SHOP)
    project.write({"use.cpp": f'#include "shop.h"\n#include "item.hpp"\n{code}'})
    assert project.problems == {}
    return project.targets("use.cpp::use()", "calls")


def test_classes_and_out_of_line_methods(project):
    project.write(SHOP)
    assert project.edges("inherits") == {("shop.h::store.Shop", "shop.h::store.Base")}
    assert project.edges("overrides") == {("shop.cpp::Shop.open()", "shop.h::store.Base.open()")}
    assert project.targets("shop.cpp::Shop.open()", "calls") == {
        "shop.cpp::store.Base.close()",
        "item.hpp::store.Item.price()",
    }
    assert project.targets("shop.cpp::store.Shop.make()", "calls") == {
        "shop.h::store.Shop",
        "shop.cpp::Shop.Shop(int)",
    }
    step = project.edit("shop.h", "class Item;", "class Item; struct Spare { void open(); }; void spare();")
    assert (step.parsed, step.relinked) == (1, 1)


def test_overloads_defaults_and_auto(project):
    code = (
        "namespace s = store; void use() { auto* shop = s::Shop::make(); s::Item i; shop->add(i)->price(); }"
    )
    assert calls(project, code) == {
        "shop.cpp::store.Shop.make()",
        "shop.cpp::store.Shop.add(store::Item const&,int)",
        "item.hpp::store.Item",
        "item.hpp::store.Item.price()",
    }


def test_an_overload_that_is_not_settled_gets_no_edge(project):
    assert calls(project, "store::Shop* shop; void use() { shop->add(unknown); other.open(); }") == set()


def test_templates_smart_pointers_and_lookup_by_argument(project):
    code = """
        template <class T> struct Box { T& get(); };
        template <class T> T& Box<T>::get() {}
        Box<store::Item> box; std::vector<std::unique_ptr<store::Shop>> shops;
        void use() { show(box.get()); for (auto& each : shops) each->add(1.5); }
    """
    assert calls(project, code) == {
        "use.cpp::Box.get()",
        "item.hpp::store.show(Item)",
        "shop.cpp::store.Shop.add(const double)",
    }


def test_missing_names(project):
    code = "store::Base* base; void use() { base->gone(); store::gone(); std::sort(); }"
    assert calls(project, code) == {"shop.h::store.Base.gone", "store.gone", "ext:c:std.sort"}


def test_linkage(project):
    project.write("""
        #- api.h
        int from_c(int);
        void hidden();
        #- api.c
        int from_c(int a) { return a; }
        #- other.cc
        namespace { void hidden() {} }
        namespace far { void hidden() {} }
        #- main.cc
        extern "C" {
        #include "api.h"
        }
        TEST(Api, Works) { from_c(1); hidden(); }
    """)
    assert project.targets("main.cc::TEST(Api,Works)", "calls") == {
        "api.c::from_c",
        "api.h::hidden",
        "ext:c:TEST",
    }


def test_a_header_that_parses_only_as_cpp(project):
    project.write({"a.h": "inline int f(int a = 1) { return a; }", "b.h": "int g(int new) { return new; }"})
    assert {"a.h::f(int)", "b.h::g"} <= project.nodes.keys()


def test_maps_and_their_iterators(project):
    code = """
        std::map<int, store::Item> items; std::map<int, store::Base*> bases;
        void use() { for (auto& each : items) each.second.price(); bases.find(1)->second->close(); }
    """
    assert calls(project, code) == {
        "item.hpp::store.Item.price()",
        "shop.cpp::store.Base.close()",
        "ext:c:std.map.find",
    }
