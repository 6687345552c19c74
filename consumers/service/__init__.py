"""Runs one node of the service, with its processes, threads, metrics and logs."""
