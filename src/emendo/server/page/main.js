// Which click or key does what.

import "./clipboard.js";
import { card } from "./card.js";
import { byId } from "./dom.js";
import { accept, dismiss } from "./draft.js";
import { textarea, underlineAt } from "./editor.js";
import { list, rowAt } from "./panel.js";
import * as session from "./session.js";

const EXAMPLE = `Dear Ms Rivera,

I am writing because I am interested on the job at your library. I have work in a bookshop since two years, \
and my manager say that I am very responsable. Could you send me more informations about the working hours?

I look forward to hear from you.`;

const BUTTONS = {
  undo: session.undo,
  redo: session.redo,
  thorough: session.recheck,
  example: () => session.write(EXAMPLE),
  previous: () => session.step(-1),
  next: () => session.step(1),
  accept: () => session.settle(accept),
  dismiss: () => session.settle(dismiss),
  "accept-all": () => session.settleAll(accept),
  "dismiss-all": () => session.settleAll(dismiss),
};
const KEYS = {
  "ctrl+enter": () => session.review(),
  "ctrl+z": session.undo,
  "ctrl+shift+z": session.redo,
  "ctrl+y": session.redo,
  escape: () => session.open(-1),
};
const CARD_KEYS = {
  ...KEYS,
  arrowleft: BUTTONS.previous,
  arrowup: BUTTONS.previous,
  arrowright: BUTTONS.next,
  arrowdown: BUTTONS.next,
  delete: BUTTONS.dismiss,
  backspace: BUTTONS.dismiss,
};
const MENU_ITEMS = { historyUndo: session.undo, historyRedo: session.redo };

function takeOver(event, action) {
  if (!action) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);

addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;
  const modifiers = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + (event.shiftKey ? "shift+" : "");
  takeOver(event, (card.contains(event.target) ? CARD_KEYS : KEYS)[modifiers + event.key.toLowerCase()]);
});
addEventListener("click", ({ target }) => {
  if (target.isConnected && !target.closest("#editor, #list") && !card.hidden) session.open(-1);
});
addEventListener("resize", session.render);

list.addEventListener("click", (event) => session.review(rowAt(event)));
textarea.addEventListener("beforeinput", (event) => takeOver(event, MENU_ITEMS[event.inputType]));
textarea.addEventListener("input", (event) => session.write(textarea.value, event.inputType));
textarea.addEventListener("click", (event) => {
  session.open(textarea.selectionStart === textarea.selectionEnd ? underlineAt(event) : -1);
});

if (/Mac|iP/.test(navigator.platform)) document.querySelector("kbd").textContent = "⌘";
// A browser may have put back what was in the text area before a reload.
session.write(textarea.value);
