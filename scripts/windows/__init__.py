"""Windows Python and the Windows `bpy` wheel on Debian, through Wine."""
