"""Implements the `streamer` command. Commands import slow modules late, to keep --help quick."""
