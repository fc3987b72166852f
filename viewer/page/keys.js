// The keys that work all over the page. The list, the palette's box and the camera each have more of their own.
import { element, isTyping, showPane } from "./dom.js";

export function watchKeys({ tints, navigation, picking, paletteBox }) {
  const view = element("view");

  function withControl({ key, shiftKey, target }) {
    const undoesText = target === element("search") || (target === element("palette") && paletteBox.isEdited);
    if (undoesText) return false;
    const letter = key.toLowerCase();
    if (letter === "y" || (letter === "z" && shiftKey)) tints.redo();
    else if (letter === "z") tints.undo();
    else return false;
    return true;
  }

  function alone(event) {
    if (isTyping(event)) return false;
    if (event.key === "/" && !element("parts").hidden) {
      showPane("parts");
      element("search").focus();
    } else if (event.target.closest("aside")) return false;
    else if (event.key === "Enter" && event.target === view) picking.pickAt();
    else if (navigation.press(event)) {
      // Before F, which some keyboards have in the place of a key for walking.
      view.focus();
      picking.forget();
    } else if (event.key.toLowerCase() === "f") picking.focusOnPicked();
    else return false;
    return true;
  }

  document.addEventListener("keydown", (event) => {
    if (element("camera").hidden || event.altKey) return;
    if (event.key === "Escape" && event.target.closest("aside")) view.focus();
    else if ((event.ctrlKey || event.metaKey ? withControl : alone)(event)) event.preventDefault();
  });
}
