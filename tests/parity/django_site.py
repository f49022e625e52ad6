"""A Django site: settings, URL confs, views, routers, signals, commands and tests."""

from tests.choices import some_lines


def _file(head, *choices):
    return some_lines(*choices, first=head, min_size=1, max_size=6)


_SETTINGS = _file(
    "INSTALLED_APPS = ['park']",
    "from dj.base import *",
    "ROOT_URLCONF = 'dj.urls'",
    "ROOT_URLCONF = 'park.urls'",
    "MIDDLEWARE = ['park.views.Guard']",
    "MIDDLEWARE += ['park.api.Guard']",
    "REST_FRAMEWORK = {'DEFAULT_PERMISSION_CLASSES': ['park.views.Guard']}",
    "AUTH_USER_MODEL = 'park.Ride'",
    "LOGIN_URL = 'park:queue'",
    "PREFIX = 'v1/'",
)
_URLS = _file(
    "from django.conf import settings\nfrom django.contrib import admin\n"
    "from django.urls import include, path, re_path\nfrom park import api, views\nurlpatterns = []",
    "app_name = 'park'",
    "urlpatterns += [path('rides/', include('park.urls'))]",
    "urlpatterns = [path(settings.PREFIX, include(urlpatterns))]",
    "urlpatterns.append(re_path(r'^(\\d+)/?$', views.queue, name='queue'))",
    "urlpatterns += [path('page', views.Page.as_view()), path('admin/', admin.site.urls)]",
    "urlpatterns += api.router.urls",
    "urlpatterns += [path('other/', include(chosen()))]",
)
_VIEWS = _file(
    "from django.conf import settings\nfrom django.views import generic\nfrom park.api import greet\n"
    "from django.views.decorators.http import require_POST\nfrom django.urls import reverse",
    "def queue(request): return greet(request), settings.PREFIX",
    "@require_POST\ndef queue(request): return reverse('ride-list')",
    "class Page(generic.ListView):\n    def get_queryset(self): self.request.user.start()",
    "class Page(generic.View):\n    def post(self, request): ...",
    "class Guard:\n    def __call__(self, request): ...\n    def has_permission(self, request): ...",
)
_API = _file(
    "from rest_framework import routers, viewsets\nfrom rest_framework.decorators import action\n"
    "from park.models import Ride\nrouter = routers.SimpleRouter()",
    "class Rides(viewsets.ModelViewSet): queryset = Ride.objects.all()",
    "class Rides(viewsets.ViewSet):\n    @action(detail=True)\n    def stop(self, request): ...",
    "router.register('rides', Rides)",
    "def greet(request): request.user.start()",
    "class Guard:\n    def process_view(self): ...",
    "from django.utils.module_loading import import_string\nimport_string('park.models.saved')",
    "from importlib import import_module\nKINDS = ['park.models.Ride']\ndef load(name): import_module(name)",
)
_MODELS = _file(
    "from django.contrib import admin\nfrom django.db import models\n"
    "from django.db.models.signals import post_save\nfrom django.dispatch import receiver",
    "class Ride(models.Model):\n    def start(self): self.save()",
    "@receiver(post_save, sender=Ride)\ndef saved(): ...",
    "@admin.register(Ride)\nclass RideAdmin(admin.ModelAdmin):\n    def speed(self): ...",
)
_TESTS = _file(
    "from django.core.management import call_command\nfrom django.test import TestCase\n"
    "from django.urls import reverse\nfrom park.models import Ride\nclass Park(TestCase):",
    "    def test_path(self): self.client.get('/rides/7/'), self.client.post('/page')",
    "    def test_name(self): self.client.get(reverse('park:queue')), self.client.get(reverse('queue'))",
    "    def test_admin(self): self.client.get('/admin/park/ride/')",
    "    def test_command(self): call_command('close'), Ride.objects.create()",
)

FILES = {
    "manage.py": _file("import os", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'dj.settings')", ""),
    **dict.fromkeys(["dj/settings.py", "dj/base.py"], _SETTINGS),
    **dict.fromkeys(["dj/urls.py", "park/urls.py"], _URLS),
    "park/views.py": _VIEWS,
    "park/api.py": _API,
    "park/models.py": _MODELS,
    "park/tests.py": _TESTS,
    "park/management/commands/close.py": _file(
        "class Command:", "    def handle(self): ...", "    help = ''"
    ),
}
