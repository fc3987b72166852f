// Rebuilds "Flexible Skirt": script 1 of 2, written by Primwright.
// Put it in the root of 25 linked boxes, or in one box that also holds a box to copy.
// It reshapes the object that it is in, then removes itself.

integer PRIMS = 25;
list PICTURES = ["Flexible Skirt-tartan-upload"];
integer busy;

build()
{
    llSetLinkPrimitiveParamsFast(1, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.01, 0.01>,
        PRIM_NAME, "Flexible Skirt",
        PRIM_ROTATION, <0.0, 0.0, 0.0, 1.0>,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_TRANSPARENT, <1.0, 1.0, 0.0>, <0.0, 0.0, 0.0>, 0.0,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_DEFAULT,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 0.0]);
    llSetLinkPrimitiveParamsFast(2, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0946621, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 001",
        PRIM_POS_LOCAL, <0.2757278, 0.0, 0.0417868>,
        PRIM_ROT_LOCAL, <0.9612617, 0.0, 0.2756374, 0.0000001>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <2.6969959, 0.0, 0.0>, <0.0, 0.3984191, 0.0>, -1.5707963,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <0.1883364, -3.9080863, 0.0>, <0.1800287, -0.0950652, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969959, 2.6969959, 0.0>, <0.0, -0.1182287, 0.0>, -3.1415927,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <0.1883376, -3.9080863, 0.0>, <-0.1800287, -0.0950652, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969959, -2.6969959, 0.0>, <0.0, -0.1182287, 0.0>, 0.0,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <2.6969959, 0.0, 0.0>, <0.0, 0.3651234, 0.0>, 1.5707963,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(3, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0970537, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 002",
        PRIM_POS_LOCAL, <0.2698171, 0.0655811, 0.0417871>,
        PRIM_ROT_LOCAL, <-0.9573885, -0.0862015, -0.2744609, 0.0254514>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <3.7962682, -0.3685081, 0.0>, <0.4763634, 0.4251534, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-0.569588, -3.8698448, 0.0>, <0.5439009, -0.0039064, 0.0>, -0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6964033, 2.6970125, 0.0>, <0.3599048, -0.1010468, 0.0>, 3.0447601,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-0.1853332, -3.9071448, 0.0>, <0.1685232, -0.094821, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6964033, -2.6970125, 0.0>, <0.3599048, -0.1010468, 0.0>, 0.0968325,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <3.7962011, 0.3685015, 0.0>, <0.1897336, 0.3779717, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(4, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.59, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1036466, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 003",
        PRIM_POS_LOCAL, <0.2513493, 0.1307675, 0.0417884>,
        PRIM_ROT_LOCAL, <-0.9447001, -0.1776594, -0.2705895, 0.0525371>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.737679, -0.7597509, 0.0>, <0.0488601, 0.4941862, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <0.9924859, -3.7907337, 0.0>, <0.8985565, -0.9789422, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.696719, 2.6970131, 0.0>, <0.7269814, -0.0468154, 0.0>, 2.9410247,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <0.5661978, -3.8773844, 0.0>, <0.5295572, -0.0019837, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.696719, -2.6970131, 0.0>, <0.7269814, -0.0468154, 0.0>, 0.200568,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.7376102, 0.7597369, 0.0>, <0.4579302, 0.40141, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(5, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.62, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1153837, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 004",
        PRIM_POS_LOCAL, <0.2179778, 0.194435, 0.0417913>,
        PRIM_ROT_LOCAL, <-0.919512, -0.2802027, -0.2628661, 0.0829798>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <3.6210679, -1.1980626, 0.0>, <-0.4511551, -0.3465987, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <1.4712034, -3.6361987, 0.0>, <0.2774438, -0.8444472, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.697451, 2.6969349, 0.0>, <0.1084933, -0.9467757, 0.0>, -3.4610442,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-0.9878462, -3.7961217, 0.0>, <0.8811914, -0.9777825, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.697451, -2.6969349, 0.0>, <0.1084933, -0.9467757, 0.0>, 0.3194515,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.6210035, 1.1980413, 0.0>, <0.6681722, 0.4530168, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(6, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.67, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1325208, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 005",
        PRIM_POS_LOCAL, <0.1657551, 0.253129, 0.0417956>,
        PRIM_ROT_LOCAL, <-0.8741958, -0.3997372, -0.2490818, 0.1181111>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.4121323, -1.7043653, 0.0>, <0.1961425, -0.1228675, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <2.0329534, -3.3625041, 0.0>, <-0.3328043, -0.634785, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969338, 2.6970133, 0.0>, <-0.4908292, -0.7838069, 0.0>, 2.6783305,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-1.4673241, -3.6450369, 0.0>, <0.2571184, -0.8436232, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969338, -2.6970133, 0.0>, <-0.4908292, -0.7838069, 0.0>, 0.4632622,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.4120687, 1.7043336, 0.0>, <0.8704489, 0.5311747, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(7, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.71, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1505878, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 006",
        PRIM_POS_LOCAL, <0.091459, 0.2981489, 0.0417937>,
        PRIM_ROT_LOCAL, <-0.7968436, -0.5376354, -0.2265945, 0.1569823>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-3.0636629, -2.2718919, 0.0>, <-0.1746269, 0.2581256, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-2.6358451, -2.9160472, 0.0>, <0.0886258, -0.2906888, 0.0>, -0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6968076, 2.6971048, 0.0>, <-0.0798364, -0.5343486, 0.0>, 2.5034566,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-2.024947, -3.3690651, 0.0>, <-0.3511155, -0.6367687, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <-2.6968076, 2.6971048, 0.0>, <-0.0798364, -0.5343486, 0.0>, -2.5034566,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-3.063604, 2.2718483, 0.0>, <0.0582598, 0.6411023, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(8, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.73, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1581081, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 007",
        PRIM_POS_LOCAL, <0.0, 0.3157278, 0.0417868>,
        PRIM_ROT_LOCAL, <-0.6797147, -0.6797147, -0.1949051, 0.194905>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <2.5550897, -2.8317917, 0.0>, <0.3876461, -0.1605884, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <3.1782103, -2.3150104, 0.0>, <0.3859676, 0.0541093, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6968443, 2.697179, 0.0>, <0.3044221, -0.1869259, 0.0>, -3.9783792,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-2.6284705, -2.9242841, 0.0>, <0.040437, -0.3374432, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6968443, -2.697179, 0.0>, <0.3044221, -0.1869259, 0.0>, 0.8367865,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-2.5550378, 2.8317341, 0.0>, <0.2211676, 0.7867672, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(9, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.71, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1505878, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 008",
        PRIM_POS_LOCAL, <-0.091459, 0.2981489, 0.0417937>,
        PRIM_ROT_LOCAL, <-0.5376354, -0.7968436, -0.1569825, 0.2265944>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-1.9460276, -3.28032, 0.0>, <-0.0998871, -0.5491195, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <3.5588126, -1.6690904, 0.0>, <-0.3626514, 0.4827418, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6968792, 2.6972977, 0.0>, <-0.3893857, 0.230903, 0.0>, -4.1770297,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <3.1707724, -2.3231902, 0.0>, <0.4265267, 0.0754112, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6968792, -2.6972977, 0.0>, <-0.3893857, 0.230903, 0.0>, 1.035437,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <1.9459902, 3.280257, 0.0>, <0.3211158, 0.0109256, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(10, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.67, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1325208, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 009",
        PRIM_POS_LOCAL, <-0.1657551, 0.253129, 0.0417956>,
        PRIM_ROT_LOCAL, <-0.3997372, -0.8741957, -0.1181113, 0.2490817>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-1.3457832, -3.5688059, 0.0>, <0.2141179, 0.1166723, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <3.7761971, -1.0861258, 0.0>, <-0.2009339, 0.9014863, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6970646, 2.6966007, 0.0>, <-0.1833552, 0.665273, 0.0>, -4.3517117,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.5531065, -1.6777269, 0.0>, <-0.3626514, 0.4642476, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6970646, -2.6966007, 0.0>, <-0.1833552, 0.665273, 0.0>, 1.2101191,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <1.3457582, 3.5687394, 0.0>, <0.4192022, 0.2139042, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(11, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.62, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1153837, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 010",
        PRIM_POS_LOCAL, <-0.2179778, 0.194435, 0.0417913>,
        PRIM_ROT_LOCAL, <-0.2802028, -0.9195119, -0.08298, 0.262866>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.8207374, -3.7247654, 0.0>, <0.3921323, 0.7350078, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <3.8773588, -0.593691, 0.0>, <-0.1080966, 0.295938, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969879, 2.6971046, 0.0>, <-0.0622578, 0.0805383, 0.0>, 1.7876629,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.7678029, -1.0908902, 0.0>, <-0.1979125, 0.8813135, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969879, -2.6971046, 0.0>, <-0.0622578, 0.0805383, 0.0>, 1.3539298,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <0.8207228, 3.7246991, 0.0>, <0.4833522, 0.4260689, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(12, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.59, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.1036466, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 011",
        PRIM_POS_LOCAL, <-0.2513493, 0.1307675, 0.0417884>,
        PRIM_ROT_LOCAL, <-0.1776595, -0.9447001, -0.0525372, 0.2705894>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.3727843, -3.7958527, 0.0>, <0.4770348, 0.2985015, 0.0>, 0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <3.9149911, -0.1659355, 0.0>, <-0.0674764, -0.3322855, 0.0>, 0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6970189, 2.6962392, 0.0>, <-0.0018311, 0.4703207, 0.0>, 1.6687793,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.8724745, -0.5988584, 0.0>, <-0.1050752, 0.2787255, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <-2.6970189, 2.6962392, 0.0>, <-0.0018311, 0.4703207, 0.0>, -1.6687793,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-0.3727775, 3.7957828, 0.0>, <-0.4754479, -0.4115421, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(13, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0970537, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 012",
        PRIM_POS_LOCAL, <-0.2698171, 0.0655811, 0.0417871>,
        PRIM_ROT_LOCAL, <-0.0862015, -0.9573885, -0.0254515, 0.2744609>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.0224025, -3.8140463, 0.0>, <0.49794, -0.1232948, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.905571, 0.2159738, 0.0>, <-0.0110477, 0.0250862, 0.0>, -0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.696997, 2.6969363, 0.0>, <0.0144658, -0.1589709, 0.0>, 1.5648522,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <3.9078385, -0.1700804, 0.0>, <-0.0088504, -0.3439741, 0.0>, 0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.696997, -2.6969363, 0.0>, <0.0144658, -0.1589709, 0.0>, 1.5767405,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <0.0224021, 3.8139788, 0.0>, <-0.4690085, -0.1946471, 0.0>, -0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    llSetLinkPrimitiveParamsFast(14, [
        PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_DEFAULT, <0.0, 1.0, 0.0>, 0.0, <0.0, 0.0, 0.0>, <1.0, 1.56, 0.0>, <0.0, 0.0, 0.0>,
        PRIM_SLICE, <0.0, 1.0, 0.0>,
        PRIM_SIZE, <0.01, 0.0946621, 0.55>,
        PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, <0.0, 0.0, 0.0>,
        PRIM_NAME, "Skirt 013",
        PRIM_POS_LOCAL, <-0.2757278, 0.0, 0.0417868>,
        PRIM_ROT_LOCAL, <0.0, -0.9612617, -0.0000001, 0.2756374>,
        PRIM_TEXTURE, ALL_SIDES, "Flexible Skirt-tartan-upload", <-0.3907999, -3.7940374, 0.0>, <0.4730064, 0.3795892, 0.0>, -0.7853982,
        PRIM_TEXTURE, 1, "Flexible Skirt-tartan-upload", <-3.8682206, 0.5877745, 0.0>, <-0.0470595, 0.3718375, 0.0>, -0.7853982,
        PRIM_TEXTURE, 2, "Flexible Skirt-tartan-upload", <2.6969805, 2.6975434, 0.0>, <-0.0053102, 0.2007813, 0.0>, 1.4682114,
        PRIM_TEXTURE, 3, "Flexible Skirt-tartan-upload", <-3.9068152, 0.2130829, 0.0>, <-0.0648518, 0.0166631, 0.0>, -0.7853982,
        PRIM_TEXTURE, 4, "Flexible Skirt-tartan-upload", <2.6969805, -2.6975434, 0.0>, <-0.0053102, 0.2007813, 0.0>, 1.6733813,
        PRIM_TEXTURE, 5, "Flexible Skirt-tartan-upload", <-0.3907926, 3.7939669, 0.0>, <-0.4780725, 0.0756249, 0.0>, 0.7853982,
        PRIM_TEXGEN, ALL_SIDES, PRIM_TEXGEN_PLANAR,
        PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
    integer link;
    for (link = 1; link < 15; ++link)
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
