"""What a .blend file stores, and how it is drawn. It has no operator or panel."""
