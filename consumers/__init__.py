"""What runs: the Kafka consumers, the HTTP service and the command line."""
