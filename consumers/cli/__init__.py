"""The `streamer` command. Commands import their work late, so that help starts at once."""
