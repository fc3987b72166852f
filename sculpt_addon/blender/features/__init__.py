"""Operators, panels, menus and handlers. No feature imports another."""
