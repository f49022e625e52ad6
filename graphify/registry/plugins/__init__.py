"""Other people's languages and frameworks. A project that names none imports only `active.py`."""
