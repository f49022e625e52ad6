"""Sinatra's routes."""


def test_routes_lead_to_what_their_blocks_call(project):
    project.write("""
        #- classic.rb
        require "sinatra"
        def greet; end
        get("/hello/:name?") { greet }
        #- config.ru
        map("/api") { run Api }
        #- api.rb
        class Api < Sinatra::Base
          namespace "/v1" do
            post "/files/*" do
              store
            end
          end
          def store; end
        end
        class Other
          get("/other") { 1 }
        end
        #- spec/api_spec.rb
        describe("api") { it { post "/api/v1/files/a/b" } }
    """)
    assert set(project.routes()) == {"GET /hello", "GET /hello/{}", "POST /api/v1/files/{}"}
    assert project.targets("classic.rb::GET /hello", "calls") == {"classic.rb::greet"}
    assert project.targets("api.rb::POST /api/v1/files/{}", "calls") == {"api.rb::Api.store"}
    assert project.targets("spec/api_spec.rb", "requests") == {"api.rb::POST /api/v1/files/{}"}
    project.edit("config.ru", "/api", "/")
    assert "POST /v1/files/{}" in project.routes()
