"""The world, offline: coasts, borders, towns and the names of countries."""
