"""GEM and the randomised ball list on noisy labels."""
