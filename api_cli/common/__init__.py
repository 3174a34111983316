"""What readers, writers and the terminal share."""
