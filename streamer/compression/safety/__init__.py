"""What no edit may do: change polarity, certainty, a number or a name, or split a pair."""
