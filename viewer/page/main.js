// The page's controls.
import { Parts } from "../parts.js";
import { loadModel } from "./load.js";
import { Stage } from "./stage.js";

const HEADINGS = { facemap: "Face maps", group: "Vertex groups" };
const CLICK_PIXELS = 4; // a longer drag is an orbit

const element = (id) => document.getElementById(id);
const stage = startStage();
const rows = new Map(); // by the part's name
let model, parts, latestFile;

function startStage() {
  try {
    return new Stage(element("view"));
  } catch (error) {
    say("This browser cannot draw in 3D. Turn WebGL on, or use another browser.", true);
    throw error;
  }
}

function say(message, isError = false) {
  element("status").textContent = message;
  element("status").classList.toggle("error", isError);
}

async function open(file) {
  latestFile = file;
  say(`Opening ${file.name}…`);
  try {
    const gltf = await loadModel(await file.arrayBuffer());
    if (file === latestFile) show(gltf, file.name);
  } catch (error) {
    if (file === latestFile) say(`Cannot open ${file.name}: ${error.message}.`, true);
  }
}

function show(gltf, name) {
  parts?.dispose();
  model = gltf;
  parts = new Parts(gltf.scene);
  stage.show(gltf.scene);
  document.title = element("title").textContent = name;
  element("hint").hidden = true;
  element("output").hidden = !parts.list.length;
  listAnimations(gltf.animations);
  listParts();
  showPalette();
  if (parts.list.length) say("Drag to orbit. Click the model to find a part.");
  else say("This model has no parts. Give it face maps or vertex groups in Blender, and export it with Primwright on.");
}

function listAnimations(clips) {
  element("animation").hidden = !clips.length;
  element("clips").replaceChildren(new Option("Rest pose"), ...clips.map((clip) => new Option(clip.name)));
  playChosen();
}

function playChosen() {
  stage.play(model.animations[element("clips").selectedIndex - 1]);
  Object.assign(element("pause"), { disabled: !stage.playing, textContent: "Pause" });
}

function listParts() {
  rows.clear();
  element("parts").replaceChildren();
  for (const [kind, textContent] of Object.entries(HEADINGS)) {
    const found = parts.list.filter((part) => part.kind === kind);
    if (found.length) element("parts").append(Object.assign(document.createElement("h2"), { textContent }));
    for (const { name } of found) element("parts").append(makeRow(name));
  }
}

function makeRow(name) {
  const row = element("row").content.firstElementChild.cloneNode(true);
  const [color, label, weight, reset] = row.children;
  label.textContent = label.title = name;
  color.ariaLabel = `Colour of ${name}`;
  weight.ariaLabel = `Weight of ${name}`;
  reset.ariaLabel = `Reset ${name}`;
  row.oninput = () => recolor(() => parts.tint(name, color.value, weight.valueAsNumber));
  reset.onclick = () => recolor(() => parts.reset(name));
  rows.set(name, { row, color, weight });
  return row;
}

function recolor(change) {
  change();
  showPalette();
  stage.redraw();
}

function showPalette() {
  const palette = new Map(Object.entries(parts.palette));
  for (const [name, { row, color, weight }] of rows) {
    row.classList.toggle("tinted", palette.has(name));
    [color.value, weight.value] = palette.get(name) ?? ["#ffffff", 1];
  }
  const lines = [...palette].map(([name, tint]) => `  ${JSON.stringify(name)}: ${JSON.stringify(tint)}`);
  element("palette").value = lines.length ? `{\n${lines.join(",\n")}\n}` : "{}";
}

function pastePalette() {
  try {
    recolor(() => (parts.palette = JSON.parse(element("palette").value)));
    say("The palette is applied.");
  } catch {
    say('That is not a palette. One looks like {"hair": ["#aa3300", 0.9]}.', true);
  }
}

async function copyPalette() {
  try {
    await navigator.clipboard.writeText(element("palette").value);
    say("The palette is on the clipboard.");
  } catch {
    element("palette").select();
    say("The browser refused the clipboard. The palette is selected: copy it with the keyboard.", true);
  }
}

function pick(event) {
  const part = parts.pick(stage.rayThrough(event));
  for (const [name, { row }] of rows) row.classList.toggle("picked", name === part?.name);
  if (part) rows.get(part.name).color.focus();
  say(part ? `That is ${part.name}.` : "There is no part there.");
}

let pressed;
element("view").onpointerdown = (event) => (pressed = event);
element("view").onclick = (event) => {
  if (model && Math.hypot(event.x - pressed.x, event.y - pressed.y) < CLICK_PIXELS) pick(event);
};
element("clips").onchange = playChosen;
element("pause").onclick = ({ target }) => {
  stage.playing = !stage.playing;
  target.textContent = stage.playing ? "Pause" : "Play";
};
element("palette").onchange = pastePalette;
element("copy").onclick = copyPalette;
element("reset").onclick = () => recolor(() => parts.reset());
element("open").onclick = () => element("file").click();
element("file").onchange = async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) open(event.dataTransfer.files[0]);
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
