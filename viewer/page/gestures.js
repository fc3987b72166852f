// What the mouse or a finger means on the view, besides the drags that move the camera.
const CLICK_PIXELS = { mouse: 4, pen: 8, touch: 10 }; // a longer way is a drag
const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };

const apart = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);

/** Each handler gets the event. `point` gets null when the pointer leaves, or starts a drag. */
export function watchGestures(canvas, { point, click, doubleClick }) {
  const pointSoon = paced(point);
  let pressed, lastTap, lastKind;
  canvas.addEventListener("pointerdown", (event) => (pressed = event.isPrimary && !event.button ? event : null));
  canvas.addEventListener("pointermove", (event) => {
    if (pressed && apart(pressed, event) > CLICK_PIXELS[event.pointerType]) pressed = null;
    if (!pressed) pointSoon(event.buttons ? null : event);
  });
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pointSoon(null));
  canvas.addEventListener("wheel", () => pointSoon(null), { passive: true });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed) return;
    pressed = null;
    // Not every phone sends dblclick.
    const isDouble =
      lastTap &&
      event.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds &&
      apart(lastTap, event) < DOUBLE_TAP.pixels;
    lastTap = event.pointerType === "mouse" || isDouble ? null : event;
    lastKind = event.pointerType;
    (isDouble ? doubleClick : click)(event);
  });
  canvas.addEventListener("dblclick", (event) => lastKind === "mouse" && doubleClick(event));
}

/** Call `act` with only the latest value, resting for twice as long as it took, so that the view keeps moving. */
function paced(act) {
  let latest, isWaiting;
  let nextTime = 0;
  return (value) => {
    latest = value;
    if (isWaiting) return;
    isWaiting = true;
    setTimeout(() => {
      const start = performance.now();
      isWaiting = false;
      act(latest);
      nextTime = start + 3 * (performance.now() - start);
    }, nextTime - performance.now());
  };
}
