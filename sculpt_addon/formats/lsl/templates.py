"""The fixed text of exported scripts and their instructions."""

from string import Template

SCRIPT = Template("""\
// $verb $name: script $number of $total, written by Primwright.
// $advice
// It $change the object that it is in, then removes itself.

integer PRIMS = $prims;
list PICTURES = [$pictures];
integer busy;

build()
{
$calls
}

attempt()
{
    if (busy) return;
    integer i;
    for (i = 0; i < llGetListLength(PICTURES); ++i)
    {
        string picture = llList2String(PICTURES, i);
        if (llGetInventoryType(picture) != $inventory)
        {
            llOwnerSay("Waiting for the $item '" + picture + "'. Put it in this object's contents.");
            return;
        }
    }
$count_check    busy = TRUE;
    build();
    llOwnerSay("Script $number of $total is done.");
    llRemoveInventory(llGetScriptName());
}
$functions
default
{
    state_entry()
    {
        attempt();
    }

    changed(integer change)
    {
        if (change & (CHANGED_INVENTORY | CHANGED_LINK)) attempt();
    }
$events}
""")

SHAPES = {"verb": "Rebuilds", "change": "reshapes", "inventory": "INVENTORY_TEXTURE", "item": "texture"}
MATERIALS = {"verb": "Puts PBR materials on", "change": "changes", "inventory": "INVENTORY_MATERIAL"}
MATERIALS |= {"item": "material", "advice": "Put it in the build's root once the other scripts are done."}

# The first script of a linkset gathers the prims. The others wait until all are there.
WAITING = {"count_check": "    if (llGetNumberOfPrims() != PRIMS) return;\n", "functions": "", "events": ""}
ALONE = dict.fromkeys(WAITING, "")
GATHERING = {
    "count_check": """\
    integer count = llGetNumberOfPrims();
    if (count < PRIMS && llGetInventoryName(INVENTORY_OBJECT, 0) != "")
    {
        busy = TRUE;
        llRequestPermissions(llGetOwner(), PERMISSION_CHANGE_LINKS);
        return;
    }
    if (count != PRIMS)
    {
        llOwnerSay("The build has " + (string)PRIMS + " prims and this object has " + (string)count
            + ". Link exactly that many, or put a plain box in this object's contents to be copied.");
        return;
    }
""",
    "functions": """
rez()
{
    string box = llGetInventoryName(INVENTORY_OBJECT, 0);
    llRezObject(box, llGetPos() + <0.0, 0.0, 1.0>, ZERO_VECTOR, ZERO_ROTATION, 0);
}
""",
    "events": """
    run_time_permissions(integer granted)
    {
        if (granted & PERMISSION_CHANGE_LINKS) rez();
        else busy = FALSE;
    }

    object_rez(key id)
    {
        integer before = llGetNumberOfPrims();
        llCreateLink(id, TRUE);
        if (llGetNumberOfPrims() == before)
        {
            llOwnerSay("The box could not be linked. Use one with copy and modify rights, then reset me.");
        }
        else if (llGetNumberOfPrims() < PRIMS) rez();
        else
        {
            busy = FALSE;
            attempt();
        }
    }
""",
}

UPLOAD_MAPS = """\
Upload these sculpt maps (Build > Upload > Image) with "Use lossless compression" ticked. Keep their names."""
UPLOAD_TEXTURES = "Upload these textures (Build > Upload > Image). Keep their names."
UPLOAD_MATERIALS = "Upload these PBR materials (Build > Upload > Material). Keep their names."
UPLOADS = (UPLOAD_MAPS, UPLOAD_TEXTURES, UPLOAD_MATERIALS)
REZ = "Rez a box on land where scripts may run."
DROP_PICTURES = "Drag the uploaded items into its contents (Edit > Content)."
DROP_BOX = Template("""\
Rez a second box, take it, and drag it into the first one's contents. It will be copied until there are
   $prims prims; say yes when asked to change links. Or link $prims boxes yourself.""")
DROP_LAST = "When those are done, do the same with these, which put on the PBR materials."
DROP_SCRIPTS = """\
For each of these, in any order, press New Script in the box's contents, replace the script's text with the
   file's, and save. Each script removes itself when its work is done."""
WEAR = Template(
    'Take the build, and attach it from your inventory to "$point". Edit it, and in the Object tab set its '
    "Position to $position and its Rotation to $rotation."
)
