// Rebuilds "Necklace": script 2 of 2, written by Primwright.
// Put it in the root of 40 linked boxes, or in one box that also holds a box to copy.
// It reshapes the object that it is in, then removes itself.

integer PRIMS = 40;
list PICTURES = [];
integer busy;

build()
{
    llSetLinkPrimitiveParamsFast(30, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 029",
        PRIM_POS_LOCAL, <-0.006818, -0.0697744, -0.0002574>,
        PRIM_ROT_LOCAL, <0.0256825, -0.0274409, -0.7295957, 0.6828452>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(31, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 030",
        PRIM_POS_LOCAL, <0.006818, -0.0697744, -0.0002574>,
        PRIM_ROT_LOCAL, <0.4634409, 0.5340623, -0.5022481, 0.4977417>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(32, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 031",
        PRIM_POS_LOCAL, <0.0201891, -0.0679968, -0.0022566>,
        PRIM_ROT_LOCAL, <-0.0833027, 0.0682005, -0.6297989, 0.7692611>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(33, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 032",
        PRIM_POS_LOCAL, <0.0328506, -0.0645609, -0.0059746>,
        PRIM_ROT_LOCAL, <0.3098956, 0.6355822, -0.4997219, 0.5002779>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(34, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 033",
        PRIM_POS_LOCAL, <0.0445342, -0.0596232, -0.0109802>,
        PRIM_ROT_LOCAL, <-0.1752858, 0.107699, -0.5123027, 0.8337996>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(35, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 034",
        PRIM_POS_LOCAL, <0.0551099, -0.0532939, -0.0168144>,
        PRIM_ROT_LOCAL, <0.1735243, 0.6854847, -0.4615908, 0.5356621>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(36, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 035",
        PRIM_POS_LOCAL, <0.0644944, -0.0455961, -0.0230286>,
        PRIM_ROT_LOCAL, <-0.2167956, 0.0924491, -0.3812077, 0.8939427>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(37, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 036",
        PRIM_POS_LOCAL, <0.0725592, -0.0364607, -0.0291479>,
        PRIM_ROT_LOCAL, <0.0676136, 0.7038668, -0.3647013, 0.6057994>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(38, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 037",
        PRIM_POS_LOCAL, <0.0790346, -0.0257613, -0.0345825>,
        PRIM_ROT_LOCAL, <-0.1756815, 0.0400257, -0.2185029, 0.9590571>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(39, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 038",
        PRIM_POS_LOCAL, <0.0834132, -0.0134624, -0.0385205>,
        PRIM_ROT_LOCAL, <0.0081236, 0.7070601, -0.1557877, 0.689732>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(40, [
        PRIM_TYPE, PRIM_TYPE_SPHERE, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.02, 0.03>,
        PRIM_NAME, "Necklace Pendant",
        PRIM_POS_LOCAL, <0.085, 0.0, -0.055>,
        PRIM_ROT_LOCAL, <0.0, 0.0, 0.0, 1.0>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <0.75, 0.05, 0.15>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    integer link;
    for (link = 30; link < 41; ++link)
        llSetLinkPrimitiveParamsFast(link, [
            PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_DEFAULT,
            PRIM_FULLBRIGHT, ALL_SIDES, FALSE,
            PRIM_GLOW, ALL_SIDES, 0.0]);
}

attempt()
{
    if (busy) return;
    integer i;
    for (i = 0; i < llGetListLength(PICTURES); ++i)
    {
        string picture = llList2String(PICTURES, i);
        if (llGetInventoryType(picture) != INVENTORY_TEXTURE)
        {
            llOwnerSay("Waiting for the texture '" + picture + "'. Put it in this object's contents.");
            return;
        }
    }
    if (llGetNumberOfPrims() != PRIMS) return;
    busy = TRUE;
    build();
    llOwnerSay("Script 2 of 2 is done.");
    llRemoveInventory(llGetScriptName());
}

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
}
