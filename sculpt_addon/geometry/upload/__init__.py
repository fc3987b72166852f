"""What the uploader wants of a lean mesh: parts, lower levels and physics shapes. Lengths are metres."""
