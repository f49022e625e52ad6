"""A Rails application whose routes, controllers, models, schema, helpers and views come and go."""

from hypothesis import strategies as st


def _file(heads, lines, end="end"):
    chosen = st.lists(st.sampled_from(lines), max_size=5)
    return st.builds(lambda head, body: "\n".join([head, *body, end, ""]), st.sampled_from(heads), chosen)


_ROUTES = [
    "resources :posts",
    "resources(:users, only: :show) { resources :posts, shallow: true }",
    "get PATH => 'posts#show', as: :post",
    "root 'posts#index'",
    "draw :more",
    "mount Shop::Engine => '/shop'",
]
_CONTROLLER = [
    "before_action :load, only: :show",
    "skip_before_action :load",
    "helper_method :load",
    "helper :posts",
    "layout 'other'",
    "def load = @post = Post.fresh.first",
    "def show = @post.update(title: 1)",
    "def index = render(:show)",
    "def create = [post_path, Post.perform_later, User.welcome]",
]
_MODEL = [
    "self.table_name = 'users'",
    "self.abstract_class = true",
    "belongs_to :user",
    "has_many :posts",
    "has_many :users, through: :posts",
    "scope :fresh, -> { where(title: 1).includes(:user) }",
    "enum :title, [:fresh]",
    "before_save :perform",
    "def perform = [title, users.first.posts.fresh]",
    "def welcome = mail",
]
_VIEW = [
    "<%= render 'post' %>",
    '<%= render "posts/#{kind}" %>',
    "<%= render @post %>",
    "<%= shout(load.user) %><%= @post.title %>",
    "<%= posts_path %>",
    "<% if %>",
]
_SCHEMA = ["create_table(:posts) { |t| t.string :title }", "add_column :users, :title, :text"]
_CONTROLLERS = ["class PostsController < ApplicationController", "class PostsController"]

FILES = {
    "site/Gemfile": st.sampled_from(["gem 'rails'\n", "gem 'rails'\ngem 'a'\n", "gem 'a'\n"]),
    "site/config/routes.rb": _file(["Rails.application.routes.draw do"], _ROUTES),
    "site/config/routes/more.rb": _file(["namespace :a do", "Shop::Engine.routes.draw do"], _ROUTES),
    "site/config/initializers/a.rb": _file(
        ["PATH = '/p'", "PATH = '/posts/1'"],
        ["inflect.irregular 'post', 'users'", "inflect.acronym 'POSTS'", "require 'rails'"],
        "",
    ),
    "site/db/schema.rb": _file(["ActiveRecord::Schema.define do"], _SCHEMA),
    "site/db/migrate/1_a.rb": _file(["class One < ActiveRecord::Migration[7.0]"], _SCHEMA),
    "site/app/controllers/application_controller.rb": _file(["class ApplicationController"], _CONTROLLER),
    "site/app/controllers/posts_controller.rb": _file(_CONTROLLERS, _CONTROLLER),
    "site/app/models/post.rb": _file(["class Post < ActiveRecord::Base", "class Post < User"], _MODEL),
    "site/app/models/user.rb": _file(
        ["class User < ActiveRecord::Base", "class User < ActionMailer::Base"], _MODEL
    ),
    "site/app/helpers/posts_helper.rb": _file(
        ["module PostsHelper"], ["def shout(a) = load", "def load = 1"]
    ),
    **dict.fromkeys(
        [f"site/app/views/{name}.html.erb" for name in ("posts/show", "posts/_post", "layouts/application")],
        _file(["<p>"], _VIEW, ""),
    ),
    "site/spec/posts_spec.rb": _file(
        ["describe PostsController do"],
        [
            "it { get :show; get '/posts/1.json'; put post_path }",
            "it { create(:a).user }",
            "factory :a, class: 'Post'",
        ],
    ),
}
