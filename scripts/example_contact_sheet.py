"""An example batch script: lay out a folder of sculpt maps, and save them as one .blend.

    blender -b -P scripts/example_contact_sheet.py -- examples/sculpt-maps sheet.blend

It needs the Primwright extension to be installed and enabled.
"""

import sys
from pathlib import Path

import bpy

folder, output = (Path(word).absolute() for word in sys.argv[sys.argv.index("--") + 1 :])
bpy.ops.wm.read_homefile(use_empty=True)
files = [{"name": path.name} for path in sorted(folder.iterdir()) if path.is_file()]
bpy.ops.import_mesh.sculpt_map(directory=str(folder), files=files, spread=True)
for obj in bpy.context.selected_objects:
    print(f"{obj.name}: {obj.data.sculpt.stitching}, {len(obj.data.polygons)} faces")
bpy.ops.wm.save_as_mainfile(filepath=str(output))
