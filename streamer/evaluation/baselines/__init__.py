"""Implements the simpler and the published systems that compression is compared with."""
