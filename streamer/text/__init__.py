"""From raw text to sentences, tokens and parses."""
