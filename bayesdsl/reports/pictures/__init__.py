"""What goes into each kind of picture."""
