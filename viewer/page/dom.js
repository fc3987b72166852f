// What every part of the page needs of the document.
const LONGEST_NAME = 60;

export const element = (id) => document.getElementById(id);

/** Show a message over the view, where it is always in sight. */
export function say(message, isError = false) {
  element("status").textContent = message;
  element("status").classList.toggle("error", isError);
}

/** A name from a file or a palette, cut to fit in a message. */
export const short = (name, most = LONGEST_NAME) => (name.length > most ? `${name.slice(0, most)}…` : name);

export const isTyping = ({ target }) => target.matches?.("textarea, select, [type=search]");

/** A phone has room for one of the panel's panes: "parts", "palette" or "more". */
export function showPane(name) {
  document.body.dataset.pane = name;
  for (const tab of document.querySelectorAll("nav button"))
    tab.setAttribute("aria-pressed", tab.dataset.pane === name);
}
