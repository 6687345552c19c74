"""How nodes find, trust and ask each other."""
