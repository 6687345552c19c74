"""Summarises several reports of one event, and says where they agree and where they conflict."""
