"""The sentence consumer, the query consumer, and what they keep in Kafka."""
