"""`streamer serve`: its processes and threads, metrics and logs."""
