"""A small Rails application."""

BLOG = """
    #- Gemfile
    gem "rails"
    #- config/application.rb
    module Blog
      class Application < Rails::Application; end
    end
    #- config/initializers/inflections.rb
    ActiveSupport::Inflector.inflections { |inflect| inflect.acronym "API" }
    Clock.start
    #- lib/clock.rb
    class Clock
      def self.start = 1
    end
    #- config/routes.rb
    Rails.application.routes.draw do
      root "posts#index"
      resources :posts, only: %i[index show create] do
        post :publish, on: :member
      end
      get "about" => "posts#about"
      draw :api
    end
    #- config/routes/api.rb
    namespace(:api) { resource :user, only: :show }
    #- db/schema.rb
    ActiveRecord::Schema[7.1].define(version: 1) do
      create_table "posts" do |t|
        t.string "title", "slug"
        t.integer "status"
        t.references "author"
        t.index ["title"]
      end
      create_table("people") { |t| t.string "name" }
      create_table("comments") { |t| t.text "body" }
    end
    #- db/migrate/1_add_slug.rb
    class AddSlug < ActiveRecord::Migration[7.1]
      def up = add_column(:posts, :slug, :string)
      def down = remove_column(:posts, :title)
    end
    #- app/models/application_record.rb
    class ApplicationRecord < ActiveRecord::Base
      self.abstract_class = true
    end
    #- app/models/concerns/dated.rb
    module Dated
      extend ActiveSupport::Concern
      included do
        scope :recent, -> { order(:id) }
        before_save :stamp
      end
      def stamp; end
    end
    #- app/models/post.rb
    class Post < ApplicationRecord
      include Dated
      belongs_to :author, class_name: "User"
      has_many :comments
      enum :status, {draft: 0, live: 1}
      scope :titled, ->(title) {
        live.where(title: title)
      }
      validates :title, catchy: true
      validate :check, if: -> { draft? }
      def summary = title
      def check; end
    end
    #- app/models/user.rb
    class User < ApplicationRecord
      self.table_name = "people"
      has_many :posts, foreign_key: :author_id
      has_many :remarks, through: :posts, source: :comments
      def greeting = name
    end
    #- app/models/admin.rb
    class Admin < User; end
    #- app/models/comment.rb
    class Comment < ApplicationRecord
      def excerpt = body
    end
    #- app/models/shop.rb
    module Shop
      def self.table_name_prefix = "shop_"
      class Category < ApplicationRecord; end
    end
    #- app/validators/catchy_validator.rb
    class CatchyValidator < ActiveModel::EachValidator
      def validate_each(record, name, value); end
    end
    #- app/controllers/application_controller.rb
    class ApplicationController < ActionController::Base
      before_action :sign_in
      rescue_from KeyError, with: :missing
      helper_method :current_user
      private
      def current_user = User.where(name: "a").first
      def sign_in; end
      def missing; end
    end
    #- app/controllers/posts_controller.rb
    class PostsController < ApplicationController
      skip_before_action :sign_in, only: :index
      before_action :find_post, only: %i[show publish]
      def index
        @posts = Post.includes(:author).recent.titled("a")
      end
      def show; end
      def create
        current_user.posts.create!(title: "a")
        render :show
      end
      def publish
        @post.update(slug: "a")
        NotifyJob.set(wait: 1).perform_later(@post)
        redirect_to post_path(@post)
      end
      private
      def find_post = @post = Post.find(1)
    end
    #- app/controllers/api/users_controller.rb
    class API::UsersController < ActionController::API
      def show = @user = Admin.last
    end
    #- app/helpers/text_helper.rb
    module TextHelper
      def shout(text) = current_user
    end
    #- app/jobs/notify_job.rb
    class NotifyJob < ActiveJob::Base
      def perform(post) = PostMailer.with(post: post).published.deliver_now
    end
    #- app/mailers/post_mailer.rb
    class PostMailer < ActionMailer::Base
      def published = mail(to: "a")
    end
    #- app/views/post_mailer/published.text.erb
    <%= root_url %>
    #- app/views/layouts/application.html.erb
    <%# shout %><%% shout %><% # a note %><%= current_user.greeting -%><%= yield %>
    #- app/views/posts/index.html.erb
    <%= form_with(url: posts_path) do |form| %>
      <% @posts.each do |post| %><p>é<%= shout post.summary %></p><% end %>
    <% end %>
    #- app/views/posts/show.html.erb
    <%= render "byline" %>
    <%= render @post.comments %>
    #- app/views/posts/about.html.haml
    %p About
    #- app/views/application/_byline.html.erb
    By
    #- app/views/comments/_comment.html.erb
    A comment
    #- app/views/api/users/show.json.jbuilder
    json.items(@user.remarks) { json.text @user.remarks.first.excerpt }
    #- spec/factories.rb
    FactoryBot.define { factory(:writer, class: "User") { factory :editor } }
    #- spec/index_spec.rb
    RSpec.describe("index") { it { get "/posts.json?page=1" } }
    #- spec/publish_spec.rb
    RSpec.describe("publish") { it { post publish_post_path(1) } }
    #- spec/show_spec.rb
    RSpec.describe(PostsController) { it { get :show } }
    #- spec/browser_spec.rb
    RSpec.describe("browser") { it { click_on "Publish" } }
    #- spec/user_spec.rb
    RSpec.describe("users") { it { create(:editor).greeting } }
"""
