"""Where evidence comes from: one store, or several summed."""
