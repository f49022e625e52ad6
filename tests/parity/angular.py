"""Angular components, with their templates, scopes and routes."""

from hypothesis import strategies as st

from tests.choices import one_of

_CORE = "import { Component, Directive, Input, NgModule, Pipe, output } from '@angular/core'\n"
_ROUTER = "import { provideRouter, RouterModule } from '@angular/router'\n"
_PARTS = "import { Part, Shout } from './part'\n"


_TEMPLATE = st.lists(
    st.sampled_from(
        [
            "<app-part #p [label]='item.name' (done)='save($event.name)'>{{ p.label }}</app-part>",
            "<b appPart>{{ item | shout }}</b>",
            "@for (one of [item]; track one.name) { <a routerLink='/part'></a> }",
        ]
    ),
    min_size=1,
    max_size=3,
).map("\n".join)

FILES = {
    **dict.fromkeys(["ng/page.html", "ng/templates/page.html"], _TEMPLATE),
    "ng/base.ts": one_of(
        "export class Base { @Input() label = ''; done = output<Item>() }\nexport class Item { name = '' }",
        "export class Base { @Input('title') label = '' }\nexport class Item { title = '' }",
        first=_CORE,
    ),
    "ng/part.ts": one_of(
        "@Pipe({ name: 'shout' }) export class Shout {}\n@Component({ selector: 'app-part' })",
        "@Pipe({ name: 'yell' }) export class Shout {}\n@Directive({ selector: '[appPart]' })",
        first=_CORE + "import { Base } from './base'\n",
        last=" export class Part extends Base {}",
    ),
    "ng/page.ts": one_of(
        "@Component({ templateUrl: './page.html', imports: [Part, Shout] })",
        "@Component({ templateUrl: './page.html' })",
        "@Component({ templateUrl: 'templates/page.html', imports: [Shared] })",
        "@Component({ template: '<app-part [label]=\"item.name | shout\" />', imports: [Shared] })",
        first=_CORE + _PARTS + "import { Item } from './base'\nimport { Shared } from './shared'\n",
        last=" export class Page { item: Item; save() {} }",
    ),
    "ng/shared.ts": one_of(
        "@NgModule({ declarations: [Part, Shout], exports: [Part] })",
        "@NgModule({ declarations: [Page, Part, Shout] })",
        "@NgModule({ imports: [RouterModule.forChild([{ path: 'part', component: Part }])] })",
        first=_CORE + _ROUTER + _PARTS + "import { Page } from './page'\n",
        last=" export class Shared {}",
    ),
    "ng/main.ts": one_of(
        "provideRouter([{ path: 'a', loadChildren: () => import('./shared').then((m) => m.Shared) }])",
        "provideRouter([{ path: 'part', loadComponent: () => import('./page').then((m) => m.Page) }])",
        first=_ROUTER,
    ),
}
