// Rebuilds "Flexible Skirt": script 2 of 2, written by Primwright.
// Put it in the root of 25 linked boxes, or in one box that also holds a box to copy.
// It reshapes the object that it is in, then removes itself.

integer PRIMS = 25;
list PICTURES = ["Flexible Skirt-tartan-upload"];
integer busy;

build()
{
    llSetLinkPrimitiveParamsFast(15, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0970537, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 014",
        PRIM_POS_LOCAL, <-0.2698171, -0.0655811, 0.0417871>,
        PRIM_ROT_LOCAL, <0.0862015, -0.9573885, 0.0254514, 0.2744609>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <0.0224037, 3.8140462, 0.0>, <-0.49794, -0.1232948, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.9078386, -0.1700792, 0.0>, <0.0641194, -0.3463851, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.696997, 2.6969366, 0.0>, <-0.0144658, -0.1589709, 0.0>, -1.5648522,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <3.9055709, 0.215975, 0.0>, <0.0662862, 0.0281381, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.696997, -2.6969366, 0.0>, <-0.0144658, -0.1589709, 0.0>, -1.5767405,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-0.0224033, -3.8139788, 0.0>, <0.4690085, -0.1946471, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(16, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.59, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1036466, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 015",
        PRIM_POS_LOCAL, <-0.2513493, -0.1307675, 0.0417884>,
        PRIM_ROT_LOCAL, <0.1776595, -0.9447001, 0.0525371, 0.2705895>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.3727832, 3.7958528, 0.0>, <-0.4717856, 0.3521836, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.8724747, -0.5988573, 0.0>, <0.1050752, 0.2787255, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.697019, 2.6962367, 0.0>, <0.0018311, 0.4703207, 0.0>, -1.6687793,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.9149912, -0.1659343, 0.0>, <0.0121464, -0.3299356, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.697019, -2.6962367, 0.0>, <0.0018311, 0.4703207, 0.0>, -1.4728133,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <0.3727763, -3.7957829, 0.0>, <0.4754479, -0.4115421, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(17, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.62, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1153837, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 016",
        PRIM_POS_LOCAL, <-0.2179778, -0.194435, 0.0417913>,
        PRIM_ROT_LOCAL, <0.2802028, -0.9195119, 0.0829798, 0.2628661>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.8207363, 3.7247656, 0.0>, <-0.3805353, 0.7876827, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.7678032, -1.0908891, 0.0>, <0.1979125, 0.8813135, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969881, 2.6971022, 0.0>, <0.0622578, 0.0805383, 0.0>, -1.7876629,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.8773589, -0.5936898, 0.0>, <0.0532853, 0.3043306, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969881, -2.6971022, 0.0>, <0.0622578, 0.0805383, 0.0>, -1.3539298,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-0.8207216, -3.7246993, 0.0>, <-0.4833522, 0.4260689, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(18, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.67, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1325208, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 017",
        PRIM_POS_LOCAL, <-0.1657551, -0.253129, 0.0417956>,
        PRIM_ROT_LOCAL, <0.3997372, -0.8741958, 0.1181111, 0.2490818>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-1.3457822, 3.5688063, 0.0>, <-0.1950743, 0.1671194, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.553107, -1.6777259, 0.0>, <0.3626514, 0.4642476, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6970649, 2.696599, 0.0>, <0.1833552, 0.665273, 0.0>, -1.9314736,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.7761974, -1.0861247, 0.0>, <0.1475265, 0.9168371, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6970649, -2.696599, 0.0>, <0.1833552, 0.665273, 0.0>, -1.2101191,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <1.3457571, -3.5687398, 0.0>, <-0.4382153, 0.1634266, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(19, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.71, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1505878, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 018",
        PRIM_POS_LOCAL, <-0.091459, -0.2981489, 0.0417937>,
        PRIM_ROT_LOCAL, <0.5376353, -0.7968436, 0.1569823, 0.2265945>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <1.9460266, 3.2803206, 0.0>, <0.0998871, -0.5491195, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.1707731, -2.3231892, 0.0>, <-0.381695, 0.0425733, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <-2.6968796, -2.6972965, 0.0>, <0.3893857, 0.230903, 0.0>, 1.035437,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <3.5588131, -1.6690894, 0.0>, <0.3626514, 0.4827418, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <-2.6968796, 2.6972965, 0.0>, <0.3893857, 0.230903, 0.0>, -4.1770297,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-1.9459892, -3.2802576, 0.0>, <-0.3211158, 0.0109256, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(20, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.73, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1581081, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 019",
        PRIM_POS_LOCAL, <0.0, -0.3157278, 0.0417868>,
        PRIM_ROT_LOCAL, <0.6797146, -0.6797147, 0.194905, 0.1949051>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-2.5550889, 2.8317925, 0.0>, <-0.3876461, -0.1605884, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-2.6284714, -2.9242833, 0.0>, <-0.040437, -0.3374432, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <-2.696845, -2.6971782, 0.0>, <-0.3044221, -0.1869259, 0.0>, 0.8367865,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <3.178211, -2.3150095, 0.0>, <-0.3859676, 0.0541093, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.696845, -2.6971782, 0.0>, <-0.3044221, -0.1869259, 0.0>, -0.8367865,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <2.5550369, -2.8317348, 0.0>, <-0.2211676, 0.7867672, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(21, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.71, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1505878, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 020",
        PRIM_POS_LOCAL, <0.091459, -0.2981489, 0.0417937>,
        PRIM_ROT_LOCAL, <0.7968435, -0.5376354, 0.2265944, 0.1569825>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.0636622, 2.2718928, 0.0>, <0.2179327, 0.290231, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-2.024948, -3.3690645, 0.0>, <0.3511155, -0.6367687, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <-2.6968085, -2.6971042, 0.0>, <0.0798364, -0.5343486, 0.0>, 0.638136,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-2.6358459, -2.9160464, 0.0>, <-0.0886258, -0.2906888, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6968085, -2.6971042, 0.0>, <0.0798364, -0.5343486, 0.0>, -0.638136,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.0636033, -2.2718492, 0.0>, <-0.0149236, 0.6732078, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(22, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.67, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1325208, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 021",
        PRIM_POS_LOCAL, <0.1657551, -0.253129, 0.0417956>,
        PRIM_ROT_LOCAL, <0.8741957, -0.3997372, 0.2490817, 0.1181113>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <3.4121318, 1.7043664, 0.0>, <-0.1961425, -0.1228675, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-1.4673252, -3.6450364, 0.0>, <-0.2571184, -0.8436232, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969352, 2.6970129, 0.0>, <0.4908292, -0.7838069, 0.0>, -2.6783305,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-2.0329544, -3.3625035, 0.0>, <0.3040559, -0.5872677, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969352, -2.6970129, 0.0>, <0.4908292, -0.7838069, 0.0>, -0.4632622,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.4120682, -1.7043346, 0.0>, <-0.8221992, 0.5552538, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(23, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.62, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1153837, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 022",
        PRIM_POS_LOCAL, <0.2179778, -0.194435, 0.0417913>,
        PRIM_ROT_LOCAL, <0.9195119, -0.2802028, 0.262866, 0.08298>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.6210675, 1.1980637, 0.0>, <0.4511551, -0.3465987, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-0.9878473, -3.7961214, 0.0>, <-0.8811914, -0.9777825, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <-2.697453, -2.6969346, 0.0>, <-0.1084933, -0.9467757, 0.0>, 0.3194515,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <1.4712044, -3.6361982, 0.0>, <-0.2774438, -0.8444472, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.697453, -2.6969346, 0.0>, <-0.1084933, -0.9467757, 0.0>, -0.3194515,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <3.6210031, -1.1980424, 0.0>, <-0.6681722, 0.4530168, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(24, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.59, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1036466, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 023",
        PRIM_POS_LOCAL, <0.2513493, -0.1307675, 0.0417884>,
        PRIM_ROT_LOCAL, <0.9447001, -0.1776595, 0.2705895, 0.0525372>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <3.7376788, 0.759752, 0.0>, <-0.0488601, 0.4941862, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <0.566199, -3.8773843, 0.0>, <-0.5295572, -0.0019837, 0.0>, -0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6967216, 2.697013, 0.0>, <-0.7269814, -0.0468154, 0.0>, -2.9410247,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-0.9924871, -3.7907334, 0.0>, <-0.912595, -0.9253517, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6967216, -2.697013, 0.0>, <-0.7269814, -0.0468154, 0.0>, -0.200568,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <3.7376099, -0.759738, 0.0>, <-0.4579302, 0.40141, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(25, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0970537, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 024",
        PRIM_POS_LOCAL, <0.2698171, -0.0655811, 0.0417871>,
        PRIM_ROT_LOCAL, <0.9573885, -0.0862016, 0.2744609, 0.0254515>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.7962681, 0.3685092, 0.0>, <-0.4763634, 0.4251534, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-0.1853344, -3.9071448, 0.0>, <-0.1685232, -0.094821, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6964061, 2.6970125, 0.0>, <-0.3599048, -0.1010468, 0.0>, -3.0447601,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <0.5695891, -3.8698446, 0.0>, <-0.5358745, -0.0586261, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6964061, -2.6970125, 0.0>, <-0.3599048, -0.1010468, 0.0>, -0.0968325,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <3.796201, -0.3685027, 0.0>, <-0.2434156, 0.3727836, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    integer link;
    for (link = 15; link < 26; ++link)
        llSetLinkPrimitiveParamsFast(link, [
            PRIM_BUMP_SHINY, ALL_SIDES, PRIM_SHINY_NONE, PRIM_BUMP_NONE,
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
