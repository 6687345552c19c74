"""A running node: its processes and threads, metrics and logs."""
