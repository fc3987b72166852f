// The list of a model's animations, and its Pause button.
import { element } from "./dom.js";

export function listAnimations(stage, clips) {
  const [list, pause] = [element("clips"), element("pause")];
  element("animation").hidden = !clips.length;
  list.replaceChildren(new Option("No animation"), ...clips.map((clip) => new Option(clip.name)));
  list.onchange = () => {
    stage.play(clips[list.selectedIndex - 1]);
    Object.assign(pause, { disabled: !stage.playing, textContent: "Pause" });
  };
  pause.onclick = () => {
    stage.playing = !stage.playing;
    pause.textContent = stage.playing ? "Pause" : "Play";
  };
  list.onchange();
}
