"""The systems that compression is compared with."""
