"""Angular: what the names in templates lead to, and the pages of its router."""

import re

import pytest

PAGE = "src/order.html"
SHOP = """
#- package.json
{ "dependencies": { "@angular/core": "^20.0.0" } }
#- src/models.ts
export interface Line { price: number; sku: string; note: string }
export interface Order { id: number; lines: Line[]; buyer: Buyer; state: State }
export class Buyer { name = ''; city = ''; mail = ''; greet() {} }
export enum State { Open, Paid }
#- src/orders.ts
import { HttpClient } from '@angular/common/http'
import { inject, Injectable, InjectionToken } from '@angular/core'
import { map, shareReplay } from 'rxjs/operators'
import { Buyer, Order } from './models'
export const BUYER = new InjectionToken<Buyer>('buyer')
@Injectable()
export class Orders {
  private http = inject(HttpClient)
  buyer$ = this.http.get<Order>('/order').pipe(map((order) => order.buyer), shareReplay(1))
  cancel(id: number) {}
}
#- src/badge.ts
import { Component, Directive, EventEmitter, Input, Output, Pipe, input, model } from '@angular/core'
import { Buyer, Line } from './models'
@Directive({ inputs: ['tone: colour'] })
export class Base { tone = ''; @Input() size = 0 }
@Component({ selector: 'app-badge', template: '' })
export class Badge extends Base {
  @Input('caption') text = ''
  line = input.required<Line>()
  open = model(false)
  @Output() picked = new EventEmitter<Line>()
  @Output() close = new EventEmitter()
  flash() {}
}
@Directive({ selector: 'button[appTip]:not(.plain), [appHint]', exportAs: 'tip' })
export class Tip { appTip = input(''); hide() {} }
@Pipe({ name: 'payer' })
export class Payer { transform(id: number): Buyer { return new Buyer() } }
#- src/order.ts
import { Component, HostListener, computed, inject, signal } from '@angular/core'
import { Badge, Payer, Tip } from './badge'
import { Order, State } from './models'
import { BUYER, Orders } from './orders'
const PARTS = [Tip, Payer]
@Component({
  templateUrl: './order.html',
  imports: [Badge, ...PARTS],
  host: { role: 'main', '(keyup)': 'cancel()' },
})
export class OrderPage {
  orders = inject(Orders)
  me = inject(BUYER)
  order = signal<Order | null>(null)
  lines = computed(() => this.order().lines)
  State = State
  line = 0
  ngOnInit() {}
  @HostListener('blur') leave() {}
  cancel() { this.orders.cancel(1) }
  byId() {}
  forgotten() {}
  spare() {}
}
#- src/order.html
<button (click)="cancel()" appTip="Stop" #tip="tip" (blur)="tip.hide(); badge.flash()">@home</button>
@if (order(); as current) { {{ current.state === State.Paid }} } @else if (0<line) { {{ me.mail }} }
@for (line of lines(); track line.sku; let i = $index) {
  <app-badge #inner [line]="line" caption="x" [colour]="i" size="{{ line.price }}"
    [(open)]="State.Open" (picked)="$event.note" (close)="inner.flash()" />
} @empty { {{ line }} }
<p *ngFor="let line of order()?.lines; trackBy: byId">{{ line.price }} {{ this.line }}</p>
<p *ngIf="orders.buyer$ | async as buyer">{{ buyer.city }}</p>
@let payer = (1 | payer);
@switch (payer.name) { @case (State.Open) { {{ $any(me).city }} } }
@defer (on idle; when me.greet()) { {line, plural, =1 {<b>{{ me.name }}</b>} other {{{ me.city }}}} }
<button class="plain" appTip ngNonBindable>{{ forgotten() }}</button><!-- {{ forgotten() }} -->
<ng-template let-me>{{ me.name }} {{ broken( }}</ng-template>
<a routerLink="/admin/users/{{ line }}"></a><a [routerLink]="['/orders', 7]"></a>
<a routerLink="orders/7"></a>
#- src/legacy.ts
import { Component, NgModule, forwardRef } from '@angular/core'
import { RouterModule } from '@angular/router'
import { Badge, Tip } from './badge'
@NgModule({ imports: [Badge, Tip], exports: [forwardRef(() => Badge)] })
export class Shared { static forRoot() { return { ngModule: Shared } } }
@Component({
  selector: 'app-users',
  template: `<i appHint></i>
    <app-badge [line]="null" (picked)="pick('\\`')"></app-badge>`,
})
export class Users { pick(text: string) {} }
@NgModule({ imports: [RouterModule.forChild([{ path: 'users/:id', component: Users }])] })
export class Routing {}
@NgModule({ declarations: [Users], imports: [Shared.forRoot(), Routing] })
export class Admin {}
#- src/main.ts
import { inject } from '@angular/core'
import { provideRouter, Router } from '@angular/router'
export class Staff { canActivate() { return inject(Router).navigate(['orders', 1]) } }
const signedIn = () => true
provideRouter([
  { path: 'orders/:id', loadComponent: () => import('./order').then((m) => m.OrderPage),
    canMatch: [signedIn] },
  { path: 'admin', canActivate: [Staff], loadChildren: () => import('./legacy').then((m) => m.Admin) },
  { path: 'help', loadChildren: () => import('./help') },
])
#- src/help.ts
import { Users } from './legacy'
export default [{ path: 'people', component: Users }]
#- src/index.html
<app-badge (click)="cancel()"></app-badge>
"""


@pytest.fixture(scope="module")
def shop(built_project):
    return built_project(SHOP)


def names_at(project, path, line):
    edges = [one for one in project.links if one["source_file"] == path and line in one["lines"]]
    return {one["target"].partition("::")[2] for one in edges if one.get("via") == "angular"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (1, "OrderPage.cancel Tip Tip.appTip Tip.hide"),
        (2, "OrderPage.order Order.state OrderPage.State State.Paid OrderPage.line OrderPage.me Buyer.mail"),
        (3, "OrderPage.lines Line.sku"),
        (4, "Badge Badge.line Badge.text Base.tone Base.size Line.price"),
        (5, "Badge.open OrderPage.State State.Open Badge.picked Line.note Badge.close Badge.flash"),
        (6, "OrderPage.line"),
        (7, "OrderPage.order Order.lines OrderPage.byId Line.price OrderPage.line"),
        (8, "OrderPage.orders Orders.buyer$ Buyer.city"),
        (9, "Payer Payer.transform"),
        (10, "Buyer.name OrderPage.State State.Open OrderPage.me"),
        (11, "OrderPage.me Buyer.greet OrderPage.line Buyer.name Buyer.city"),
        (12, ""),
        (13, ""),
        (15, ""),
    ],
)
def test_each_line_of_a_template_has_its_edges(shop, line, expected):
    assert names_at(shop, PAGE, line) == set(expected.split())


def test_a_component_leads_to_its_template_and_to_what_angular_calls(shop):
    own = {f"src/order.ts::OrderPage.{name}" for name in ("cancel", "ngOnInit", "leave")}
    assert shop.targets("src/order.ts::OrderPage", "calls") >= own
    assert PAGE in shop.targets("src/order.ts::OrderPage", "references")
    assert shop.targets("src/index.html") == set()
    assert "src/orders.ts::Orders.cancel" in shop.targets("src/order.ts::OrderPage.cancel", "calls")
    assert re.findall(r"unused callable: (\S+)", shop.run("check", "--all").stdout) == ["OrderPage.spare"]


def test_an_inline_template_has_the_scope_of_its_module(shop):
    assert names_at(shop, "src/legacy.ts", 8) == set()
    assert names_at(shop, "src/legacy.ts", 9) == {"Badge", "Badge.line", "Badge.picked", "Users.pick"}


def test_the_router_has_pages_with_their_guards_and_links(shop):
    pages = {"GET /orders/{}": {"OrderPage"}, "GET /admin/users/{}": {"Users"}, "GET /help/people": {"Users"}}
    assert shop.routes() == pages
    assert "src/main.ts::Staff.canActivate" in shop.targets("src/legacy.ts::GET /admin/users/{}")
    assert "src/main.ts::signedIn" in shop.targets("src/main.ts::GET /orders/{}")
    assert "src/main.ts::GET /orders/{}" in shop.targets("src/main.ts::Staff.canActivate")
    assert names_at(shop, PAGE, 14) == {"GET /admin/users/{}", "GET /orders/{}", "OrderPage.line"}


def test_an_edit_relinks_only_the_templates_that_it_concerns(project):
    project.write(SHOP)
    assert project.edit(PAGE, "@home", "away").relinked == 1
    assert project.edit("src/order.ts", "byId() {}", "byId() { return 1 }").relinked <= 2
    assert project.edit("src/badge.ts", "name: 'payer'", "name: 'debtor'").relinked == 2
    assert names_at(project, PAGE, 9) == set()


def test_a_folder_of_templates_may_hold_both_kinds(project):
    project.write("""
        #- views.py
        import django
        #- shop/templates/page.html
        {% include "part.html" %}
        #- shop/templates/part.html
        {{ total }}
        #- ui/templates/cart.html
        <p *ngIf="total">{{ total }}</p>
        #- ui/cart.ts
        import { Component } from '@angular/core'
        @Component({ templateUrl: 'templates/cart.html' })
        export class Cart { total = 0 }
    """)
    assert project.targets("ui/templates/cart.html") == {"ui/cart.ts::Cart.total"}
    assert project.targets("shop/templates/page.html") == {"shop/templates/part.html"}
    assert project.targets("shop/templates/part.html") == set()


def test_an_edited_template_selects_the_tests_of_its_component(project):
    project.write("""
        #- package.json
        { "devDependencies": { "jest": "30" } }
        #- cart.html
        {{ total }}
        #- cart.ts
        import { Component } from '@angular/core'
        @Component({ templateUrl: './cart.html' })
        export class Cart { total = 0 }
        #- cart.spec.ts
        import { Cart } from './cart'
        it('starts', () => new Cart())
        #- tax.ts
        export function tax() {}
        #- tax.spec.ts
        import { tax } from './tax'
        it('adds', () => tax())
    """)
    assert project.run("affected", "cart.html", "--tests").stdout.split() == ["cart.spec.ts"]


def test_a_template_with_no_end_to_its_nesting_keeps_its_other_edges(project):
    parts = ["@if (a) {" * 300 + "}" * 300, "{{ " + "(" * 300 + " }}", "{{ a" + ".a" * 300 + " }}", "{{ b }}"]
    component = "@Component({ templateUrl: 'a.html' }) class A { a: A; b = 0 }"
    project.write(
        {"a.html": "\n".join(parts), "a.ts": "import { Component } from '@angular/core'\n" + component}
    )
    assert project.edge("a.html", "a.ts::A.b", "references")["lines"] == [4]
