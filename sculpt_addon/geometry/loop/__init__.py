"""Pieces round an ellipse: where they go, how panels meet, and how one picture lies on them."""
