"""What web frameworks have in common: routes, pages, requests and templates."""
