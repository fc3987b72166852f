"""Whole builds and regions: between a `Build` and a scene."""
