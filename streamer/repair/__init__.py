"""Repairs machine translations by comparing them with each other (Siddharthan and McKeown)."""
