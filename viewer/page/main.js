// Opens models, and joins the pieces of the page.
import { Parts } from "../parts.js";
import { listAnimations } from "./animation.js";
import { element, say, short, showPane } from "./dom.js";
import { watchKeys } from "./keys.js";
import { loadModel } from "./load.js";
import { Navigation } from "./navigation.js";
import { PaletteBox } from "./palette.js";
import { Picking } from "./picking.js";
import { recoloredModel } from "./save/model.js";
import { Stage } from "./stage.js";
import { Tints } from "./tints.js";

const stage = startStage();
const tints = new Tints();
const navigation = new Navigation(stage);
const picking = new Picking(stage, navigation, tints);
const paletteBox = new PaletteBox(tints);
let model; // { name, bytes, gltf, parts }
let latestFile;

function startStage() {
  try {
    return new Stage(element("view"));
  } catch (error) {
    say("This browser cannot draw in 3D. Turn WebGL on, or use another browser.", true);
    throw error;
  }
}

async function open(file) {
  latestFile = file;
  say(`Opening ${short(file.name)}…`);
  try {
    const bytes = await file.arrayBuffer();
    const { gltf, damagedTextures } = await loadModel(bytes);
    if (file !== latestFile) return;
    show({ name: file.name, bytes, gltf, parts: new Parts(gltf.scene, gltf) });
    if (damagedTextures) say("Some of this model's textures are damaged, and it is shown without them.", true);
  } catch (error) {
    if (file === latestFile) say(`Cannot open ${short(file.name)}: ${error.message}.`, true);
  }
}

function show(opened) {
  model?.parts.dispose();
  const { name, gltf, parts } = (model = opened);
  document.title = element("title").textContent = name;
  element("hint").hidden = true;
  element("saving").hidden = false;
  element("parts").hidden = element("output").hidden = !parts.objects.length;
  showPane(parts.objects.length ? "parts" : "more");
  stage.show(gltf.scene);
  navigation.show(gltf.scene);
  picking.show(parts);
  paletteBox.show(parts);
  tints.show(parts);
  listAnimations(stage, gltf.animations);
  if (parts.list.length) say("Drag to orbit. Click the model to find a part.");
  else say("This model has no parts, so each object is tinted whole. For parts, give it face maps in Blender.");
}

/** Download what `make` gives, under the model's name with another ending. */
async function save(ending, make) {
  const name = model.name.replace(/(-recoloured)?\.gl(b|tf)$/i, "") + ending;
  say(`Saving ${short(name)}…`);
  try {
    const href = URL.createObjectURL(await make());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(`${short(name)} is in your downloads.`);
  } catch (error) {
    say(`Cannot save ${short(name)}: ${error.message}.`, true);
  }
}

tints.addEventListener("change", () => {
  // A disabled button would drop the keyboard's focus.
  element("undo").setAttribute("aria-disabled", !tints.canUndo);
  element("redo").setAttribute("aria-disabled", !tints.canRedo);
  if (element("status").matches(".error")) say("");
  stage.redraw();
});
element("undo").onclick = () => tints.undo();
element("redo").onclick = () => tints.redo();
element("reset").onclick = () => tints.reset();
element("save-model").onclick = () => save("-recoloured.glb", () => recoloredModel(model));
element("save-picture").onclick = () => {
  picking.point(null);
  save(".png", () => stage.picture());
};
for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => showPane(tab.dataset.pane);
watchKeys({ tints, navigation, picking, paletteBox });

element("open").onclick = () => element("file").click();
element("file").onchange = async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};

// Preview in Browser puts a model into the page.
const embedded = element("model").textContent;
if (embedded) open({ name: "Blender selection", arrayBuffer: () => fromBase64(embedded) });

function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes.buffer;
}
