"""Rails: routes, Active Record, callbacks, views, tests, and what `review` makes of them."""

import pytest

from graphify.languages.ruby.erb import code_of
from tests.frameworks.rails_blog import BLOG
from tests.work import review_last_commit

POSTS = "app/controllers/posts_controller.rb::PostsController"
POST, USER = "app/models/post.rb::Post", "app/models/user.rb::User"


def short(project, source, relation):
    targets = project.targets(source, relation)
    return {one if one.startswith("table:") else one.partition("::")[2] or one for one in targets}


def check_routes(project):
    assert project.routes() == {
        "GET /": {"PostsController.index"},
        "GET /posts": {"PostsController.index"},
        "POST /posts": {"PostsController.create"},
        "GET /posts/{}": {"PostsController.show"},
        "POST /posts/{}/publish": {"PostsController.publish"},
        "GET /about": set(),
        "GET /api/user": {"API.UsersController.show"},
    }
    assert short(project, "config/routes.rb::GET /posts", "calls") == {
        "PostsController.index",
        "ApplicationController.missing",
    }
    assert short(project, "config/routes.rb::GET /posts/{}", "calls") > {
        "PostsController.find_post",
        "ApplicationController.sign_in",
    }
    assert project.targets("config/routes.rb::GET /about", "references") == {
        "app/views/posts/about.html.haml",
        "app/views/layouts/application.html.erb",
    }
    assert "GET /posts/{}" in short(project, f"{POSTS}.publish", "references")
    assert short(project, "spec/index_spec.rb", "requests") == {"GET /posts"}
    assert short(project, "spec/publish_spec.rb", "requests") == {"POST /posts/{}/publish"}
    assert short(project, "spec/show_spec.rb", "requests") == {"GET /posts/{}"}


def check_models(project):
    tables = {
        (source.partition("::")[2], end) for source, end in project.edges("references") if "table:" in end
    }
    assert tables == {
        ("Post", "table:posts"),
        ("Post.author", "table:posts::author_id"),
        ("User", "table:people"),
        ("User.posts", "table:posts::author_id"),
        ("Admin", "table:people"),
        ("Comment", "table:comments"),
        ("Shop.Category", "table:shop_categories"),
    }
    assert short(project, f"{POSTS}.index", "calls") == {"Dated.recent", "Post.titled"}
    assert "Post.author" in short(project, f"{POSTS}.index", "references")
    assert short(project, f"{POST}.titled", "calls") == {"Post.live?"}
    assert short(project, f"{POST}.titled", "reads") == {"table:posts", "table:posts::title"}
    assert short(project, f"{POSTS}.create", "writes") == {"table:posts", "table:posts::title"}
    assert short(project, f"{POSTS}.publish", "writes") == {"table:posts", "table:posts::slug"}
    assert "Post" in short(project, f"{POSTS}.publish", "references")
    assert short(project, f"{USER}.remarks", "reads") == {"table:comments"}
    assert short(project, f"{USER}.greeting", "reads") == {"table:people::name"}
    assert short(project, "db/migrate/1_add_slug.rb::AddSlug", "writes") == {
        "table:posts",
        "table:posts::slug",
    }
    assert short(project, POST, "calls") == {"Post.check", "Post.draft?", "CatchyValidator.validate_each"}
    assert short(project, "app/models/concerns/dated.rb::Dated", "calls") == {"Dated.stamp"}
    assert short(project, f"{POSTS}.publish", "calls") == {"NotifyJob.perform"}
    assert short(project, "app/jobs/notify_job.rb::NotifyJob.perform", "calls") == {"PostMailer.published"}
    assert "User.greeting" in short(project, "spec/user_spec.rb", "calls")


def check_views(project):
    rendered = {
        (start.rpartition(".")[2], end) for start, end in project.edges("references") if "/views/" in end
    }
    assert rendered > {
        ("index", "app/views/posts/index.html.erb"),
        ("create", "app/views/posts/show.html.erb"),
        ("show", "app/views/api/users/show.json.jbuilder"),
        ("published", "app/views/post_mailer/published.text.erb"),
    }
    assert project.targets("app/views/posts/show.html.erb", "references") == {
        "app/views/application/_byline.html.erb",
        "app/views/comments/_comment.html.erb",
    }
    assert short(project, "app/views/posts/index.html.erb", "calls") == {"TextHelper.shout", "Post.summary"}
    assert short(project, "app/views/layouts/application.html.erb", "calls") == {
        "ApplicationController.current_user",
        "User.greeting",
    }
    assert short(project, "app/helpers/text_helper.rb::TextHelper.shout", "calls") == {
        "ApplicationController.current_user"
    }
    assert short(project, "app/views/api/users/show.json.jbuilder", "calls") == {
        "User.remarks",
        "Comment.excerpt",
    }


def test_an_application_is_linked_from_its_routes_to_its_tables(project):
    project.write(BLOG)
    assert project.problems == {}
    check_routes(project)
    check_models(project)
    check_views(project)
    unseen = (
        project.sites("app/models/shop.rb").entry_points
        + project.sites("db/migrate/1_add_slug.rb").entry_points
    )
    assert {one.id.partition("::")[2] for one in unseen} == {
        "Shop.self.table_name_prefix",
        "AddSlug",
        "AddSlug.up",
        "AddSlug.down",
    }

    view = "app/views/comments/_comment.html.erb"
    before = project.nodes[view]["fingerprint"]
    project.put({view: "A remark\n"})
    assert project.edit("app/models/post.rb", "live.where(title: title)", "draft").relinked == 2
    assert project.nodes[view]["fingerprint"] != before


def test_a_change_selects_the_tests_that_request_it(repo):
    repo.commit(BLOG)

    narrow = repo.run("affected", "find_post", "--tests", "--narrow").stdout
    tests = ("browser", "index", "publish", "show", "user")
    assert [one for one in tests if f"{one}_spec" in narrow] == ["browser", "publish", "show"]
    everything = repo.run("affected", "Clock.start", "--tests", "--narrow").stdout
    assert all(f"{one}_spec" in everything for one in tests)


def test_review_fails_for_each_name_that_loses_its_target(repo):
    repo.commit(BLOG)
    for path, old, new in (
        ("app/controllers/posts_controller.rb", "def publish", "def release"),
        ("app/controllers/application_controller.rb", "def sign_in", "def log_in"),
        ("config/routes.rb", 'root "posts#index"', ""),
        ("db/schema.rb", '"body"', '"text"'),
        ("app/models/post.rb", "has_many :comments", ""),
        ("app/helpers/text_helper.rb", "(text)", "(text, times)"),
    ):
        repo.put({path: (repo.root / path).read_text("utf-8").replace(old, new)})
    (repo.root / "app/views/application/_byline.html.erb").unlink()
    (repo.root / "app/views/posts/index.html.erb").rename(repo.root / "app/views/posts/list.html.erb")
    repo.commit()
    assert {one.message for one in review_last_commit(repo) if one.severity == "error"} == {
        "uses the action posts#publish, which was renamed",
        "uses the callback sign_in, which was renamed",
        "uses the route helper root_url, which was removed",
        "uses the column comments.body, which was removed",
        "uses the associated model remarks, which no longer leads to app/models/comment.rb::Comment",
        f"calls {POST}.comments, which was removed",
        "calls app/helpers/text_helper.rb::TextHelper.shout, but `times` is missing",
        "uses the partial byline, which was removed",
        "uses the template posts/index, which was renamed",
    }


ROUTES = {
    'get "a(/:b(/:c))(.:format)" => "x#y", as: :a': "GET /a x#y a; GET /a/{} x#y a; GET /a/{}/{} x#y a",
    'match "f/*path", to: "x#y", via: [:get, :post]': "GET /f/{} x#y; POST /f/{} x#y",
    'get "photos/search"': "GET /photos/search photos#search photos_search",
    'get "old", to: redirect("/new")': "GET /old old",
    'mount Sidekiq::Web => "/jobs"': "ANY /jobs sidekiq_web; ANY /jobs/{} sidekiq_web",
    'scope("v1", module: :one, as: :v) { constraints(id: /a/) { put "p", controller: :x, action: :y } }': (
        "PUT /v1/p one/x#y v_p"
    ),
    'resources :people, only: :edit, path: "folk", controller: :users, path_names: {edit: "e"}': (
        "GET /folk/{}/e users#edit edit_person"
    ),
    "resources(:sheep, only: :index) { collection { get :count }; get :wool }": (
        "GET /sheep sheep#index sheep_index; GET /sheep/count sheep#count count_sheep_index; "
        "GET /sheep/{}/wool sheep#wool sheep_wool"
    ),
    "resource :me, except: %i[new edit show create destroy]": "PATCH /me mes#update me; PUT /me mes#update",
    "namespace(:n) { resources(:bs, only: [], shallow: true) { resources :cs, only: %i[index show] } }": (
        "GET /n/bs/{}/cs n/cs#index n_b_cs; GET /n/cs/{} n/cs#show n_c"
    ),
    "concern(:liked) { resources :likes, only: :create }; resources :ds, only: [], concerns: :liked": (
        "POST /ds/{}/likes likes#create d_likes"
    ),
    '%w[g h].each { |it| get "p/#{it}", to: "pages##{it}" }': "GET /p/g pages#g p_g; GET /p/h pages#h p_h",
    'mount Forum::Engine, at: "/forum"': "GET /forum/topics forum/topics#index topics",
}


def test_routes_follow_the_rules_of_the_mapper(project):
    project.put({"config/routes.rb": "\n".join(["Rails.application.routes.draw do", *ROUTES, "end"])})
    project.write("""
        #- Gemfile
        gem "rails"
        #- forum/lib/forum/engine.rb
        module Forum
          class Engine < Rails::Engine
            isolate_namespace Forum
          end
        end
        #- forum/config/routes.rb
        Forum::Engine.routes.draw { resources :topics, only: :index }
    """)
    uses = project.sites("config/routes.rb").uses + project.sites("forum/config/routes.rb").uses
    actions = {use.source: use.name for use in uses}
    found = {
        " ".join(filter(None, (node["label"], actions.get(id), node["signature"].partition(" named ")[2])))
        for id, node in project.nodes.items()
        if node["kind"] == "route"
    }
    assert found == {route for listed in ROUTES.values() for route in listed.split("; ")}


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ("<p><%= a -%>\n<%- b %>", "       a ;  \n    b ; "),
        ('<%= "#{a}#" # b %><% c %>', '    "#{a}#"     ;    c ; '),
        ("<%= /#/ %>", "    /#/ ; "),
        ("<%# a %><%% b %><% c", " " * 20),
    ],
)
def test_a_template_s_code_keeps_its_place(template, code):
    assert code_of(template.encode()).decode() == code
