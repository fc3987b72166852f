"""Linden Scripting Language: reading prim parameter lists, and writing scripts that rebuild a build."""
