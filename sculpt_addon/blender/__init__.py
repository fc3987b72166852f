"""The only code that imports bpy.

Modules that load when the add-on is enabled (operators, properties, panels) import numpy, Pillow and the
modules that use them inside functions, because those imports would slow every start of Blender.
"""
