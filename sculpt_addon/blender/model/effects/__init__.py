"""What a prim shows besides its mesh: its droop, its light, its hover text and its spin."""
