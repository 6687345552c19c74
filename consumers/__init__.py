"""Runs the library as Kafka consumers, an HTTP service and a command line."""
