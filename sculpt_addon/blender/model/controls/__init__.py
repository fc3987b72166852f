"""Each setting's name, tip and limits, declared once for properties, operators and panels."""
