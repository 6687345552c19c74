"""Guards the claim of a headline. Its deep cuts need more than the judge can vouch for."""
