// Rebuilds "Necklace": script 1 of 2, written by Primwright.
// Put it in the root of 40 linked boxes, or in one box that also holds a box to copy.
// It reshapes the object that it is in, then removes itself.

integer PRIMS = 40;
list PICTURES = [];
integer busy;

build()
{
    llSetLinkPrimitiveParamsFast(1, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.01, 0.01>,
        PRIM_NAME, "Necklace",
        PRIM_ROTATION, <0.0, 0.0, 0.0, 1.0>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_TRANSPARENT, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 0.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_NONE, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(2, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 001",
        PRIM_POS_LOCAL, <0.085, 0.0, -0.04>,
        PRIM_ROT_LOCAL, <0.0, 0.0, 0.0, 1.0>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(3, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 002",
        PRIM_POS_LOCAL, <0.0834132, 0.0134624, -0.0385205>,
        PRIM_ROT_LOCAL, <-0.0081236, 0.7070601, 0.1557877, 0.689732>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(4, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 003",
        PRIM_POS_LOCAL, <0.0790346, 0.0257613, -0.0345825>,
        PRIM_ROT_LOCAL, <0.1756815, 0.0400257, 0.2185029, 0.9590571>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(5, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 004",
        PRIM_POS_LOCAL, <0.0725592, 0.0364607, -0.0291479>,
        PRIM_ROT_LOCAL, <-0.0676136, 0.7038668, 0.3647013, 0.6057994>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(6, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 005",
        PRIM_POS_LOCAL, <0.0644944, 0.0455961, -0.0230286>,
        PRIM_ROT_LOCAL, <0.2167956, 0.0924491, 0.3812077, 0.8939427>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(7, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 006",
        PRIM_POS_LOCAL, <0.0551099, 0.0532939, -0.0168144>,
        PRIM_ROT_LOCAL, <-0.1735243, 0.6854847, 0.4615908, 0.5356621>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(8, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 007",
        PRIM_POS_LOCAL, <0.0445342, 0.0596232, -0.0109802>,
        PRIM_ROT_LOCAL, <0.1752858, 0.107699, 0.5123027, 0.8337996>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(9, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 008",
        PRIM_POS_LOCAL, <0.0328506, 0.0645609, -0.0059746>,
        PRIM_ROT_LOCAL, <-0.3098956, 0.6355822, 0.4997219, 0.5002779>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(10, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 009",
        PRIM_POS_LOCAL, <0.0201891, 0.0679968, -0.0022566>,
        PRIM_ROT_LOCAL, <0.0833027, 0.0682005, 0.6297989, 0.7692611>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(11, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 010",
        PRIM_POS_LOCAL, <0.006818, 0.0697744, -0.0002574>,
        PRIM_ROT_LOCAL, <-0.4634409, 0.5340623, 0.5022481, 0.4977417>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(12, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 011",
        PRIM_POS_LOCAL, <-0.006818, 0.0697744, -0.0002574>,
        PRIM_ROT_LOCAL, <-0.0256825, -0.0274409, 0.7295957, 0.6828452>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(13, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 012",
        PRIM_POS_LOCAL, <-0.0201891, 0.0679968, -0.0022566>,
        PRIM_ROT_LOCAL, <-0.5921748, 0.3864312, 0.4957247, 0.504239>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(14, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 013",
        PRIM_POS_LOCAL, <-0.0328506, 0.0645609, -0.0059746>,
        PRIM_ROT_LOCAL, <-0.0956746, -0.1342275, 0.8031744, 0.572486>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(15, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 014",
        PRIM_POS_LOCAL, <-0.0445342, 0.0596232, -0.0109802>,
        PRIM_ROT_LOCAL, <-0.6657401, 0.2383069, 0.5134306, 0.4861985>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(16, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 015",
        PRIM_POS_LOCAL, <-0.0551099, 0.0532939, -0.0168144>,
        PRIM_ROT_LOCAL, <-0.1059405, -0.2036938, 0.8634813, 0.4490941>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(17, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 016",
        PRIM_POS_LOCAL, <-0.0644944, 0.0455961, -0.0230286>,
        PRIM_ROT_LOCAL, <-0.6974843, 0.1162569, 0.5667416, 0.4228522>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(18, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 017",
        PRIM_POS_LOCAL, <-0.0725592, 0.0364607, -0.0291479>,
        PRIM_ROT_LOCAL, <-0.0693441, -0.2100727, 0.9260738, 0.3056928>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(19, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 018",
        PRIM_POS_LOCAL, <-0.0790346, 0.0257613, -0.0345825>,
        PRIM_ROT_LOCAL, <-0.7064582, 0.0302792, 0.6498533, 0.2787304>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(20, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 019",
        PRIM_POS_LOCAL, <-0.0834132, 0.0134624, -0.0385205>,
        PRIM_ROT_LOCAL, <-0.0122528, -0.1044143, 0.9876812, 0.1159027>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(21, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 020",
        PRIM_POS_LOCAL, <-0.085, 0.0, -0.04>,
        PRIM_ROT_LOCAL, <0.7071068, 0.0, -0.7071068, 0.0>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(22, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 021",
        PRIM_POS_LOCAL, <-0.0834132, -0.0134624, -0.0385205>,
        PRIM_ROT_LOCAL, <0.0122528, -0.1044143, -0.9876812, 0.1159027>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(23, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 022",
        PRIM_POS_LOCAL, <-0.0790346, -0.0257613, -0.0345825>,
        PRIM_ROT_LOCAL, <0.7064582, 0.0302792, -0.6498533, 0.2787304>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(24, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 023",
        PRIM_POS_LOCAL, <-0.0725592, -0.0364607, -0.0291479>,
        PRIM_ROT_LOCAL, <0.0693441, -0.2100727, -0.9260738, 0.3056928>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(25, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 024",
        PRIM_POS_LOCAL, <-0.0644944, -0.0455961, -0.0230286>,
        PRIM_ROT_LOCAL, <0.6974843, 0.1162569, -0.5667416, 0.4228522>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(26, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 025",
        PRIM_POS_LOCAL, <-0.0551099, -0.0532939, -0.0168144>,
        PRIM_ROT_LOCAL, <0.1059405, -0.2036938, -0.8634813, 0.4490941>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(27, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 026",
        PRIM_POS_LOCAL, <-0.0445342, -0.0596232, -0.0109802>,
        PRIM_ROT_LOCAL, <0.6657401, 0.2383069, -0.5134306, 0.4861985>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(28, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 027",
        PRIM_POS_LOCAL, <-0.0328506, -0.0645609, -0.0059746>,
        PRIM_ROT_LOCAL, <0.0956746, -0.1342275, -0.8031744, 0.572486>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    llSetLinkPrimitiveParamsFast(29, [
        PRIM_TYPE, PRIM_TYPE_TORUS, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <0.24, 0.15, 0.0>, <0.0, 0.0, 0.0>, <0.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 1.0, 0.0, 0.0,
        PRIM_SIZE, <0.01, 0.019, 0.012>,
        PRIM_NAME, "Necklace 028",
        PRIM_POS_LOCAL, <-0.0201891, -0.0679968, -0.0022566>,
        PRIM_ROT_LOCAL, <0.5921748, 0.3864312, -0.4957247, 0.504239>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_COLOR, ALL_SIDES, <1.0, 0.8, 0.35>, 1.0,
        PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_HIGH, PRIM_BUMP_NONE]);
    integer link;
    for (link = 1; link < 30; ++link)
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
    busy = TRUE;
    build();
    llOwnerSay("Script 1 of 2 is done.");
    llRemoveInventory(llGetScriptName());
}

rez()
{
    string box = llGetInventoryName(INVENTORY_OBJECT, 0);
    llRezObject(box, llGetPos() + <0.0, 0.0, 1.0>, ZERO_VECTOR, ZERO_ROTATION, 0);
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
}
