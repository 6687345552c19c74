"""A node behind HTTP: the server, its routes and the console."""
