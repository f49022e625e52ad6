from graphify.store.database import Store


def test_decorators_are_kept_wherever_they_stand(project):
    project.write("""
        #- a.ts
        import { Controller } from "web";
        @Controller("menu")
        export class Menu {
          @web.Get() @Cached
          today() {}
          @Input() day = 1;
          plain() {}
        }
        export @Controller class Inner {}
    """)
    with Store.read(project.output) as store:
        found = {each.name: each.decorators for each in store.facts("a.ts").definitions}
    assert found == {
        "Menu": ("Controller",),
        "Menu.today": ("web.Get", "Cached"),
        "Menu.day": ("Input",),
        "Menu.plain": (),
        "Inner": ("Controller",),
    }
    assert project.targets("a.ts::Inner", "calls") == {"ext:js:web.Controller"}
