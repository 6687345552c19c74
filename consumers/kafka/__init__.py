"""Consumes sentences and requests from Kafka, and records there what each store has counted."""
