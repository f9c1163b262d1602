"""How each kind of entry changes the state. A stored entry must always fold as it first did."""
