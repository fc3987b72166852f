"""The default avatar: its attachment points, and a plain body of its size."""
