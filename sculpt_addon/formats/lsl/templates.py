"""The fixed text of exported scripts."""

from string import Template

SCRIPT = Template("""\
// $verb $name: script $number of $total, written by Primwright.
// $advice
// It $change the object that it is in, then removes itself.

integer PRIMS = $prims;
list PICTURES = [$pictures];
integer busy;
$finder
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

ALONE = dict.fromkeys(("finder", "count_check", "functions", "events"), "")
# The first script of a linkset gathers the prims. The others wait until all are there.
WAITING = ALONE | {"count_check": "    if (llGetNumberOfPrims() != PRIMS) return;\n"}
GATHERING = ALONE | {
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
