"""Repairs and summarises machine translations from their redundancy (Siddharthan and McKeown)."""
