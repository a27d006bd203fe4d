// The page's state, and what the writer can do to it.

import { card, showCard } from "./card.js";
import { Checker } from "./checker.js";
import { byId } from "./dom.js";
import * as drafts from "./draft.js";
import { showText, textarea } from "./editor.js";
import { History } from "./history.js";
import { counted, revealRow, showPanel } from "./panel.js";
import { paragraphs } from "./paragraphs.js";

const TYPING_PAUSE_MS = 400;

const history = new History();
const checker = new Checker(takeNews);
let draft = drafts.blank;
/** The number of the suggestion whose card is open, or -1. */
let chosen = -1;

export function render() {
  const hadFocus = document.activeElement;
  showCard(draft.suggestions, chosen, showText(draft, chosen));
  showPanel(draft, chosen, checker);
  byId("words").textContent = counted(draft.text.match(/\S+/g)?.length ?? 0, "word");
  byId("undo").disabled = !history.past.length;
  byId("redo").disabled = !history.future.length;
  byId("copy").disabled = !draft.text;
  // Focus must not be lost with a control that went away. On a touch screen it would raise the keyboard.
  const wentAway = hadFocus.disabled || !hadFocus.isConnected || hadFocus.closest("[hidden]");
  if (wentAway && matchMedia("(hover: hover)").matches) textarea.focus({ preventScroll: true });
}

/** The first suggestion that ends after `position`, or else the very first. */
function nextFrom(position) {
  const index = draft.suggestions.findIndex(({ end }) => end > position);
  return index < 0 && draft.suggestions.length ? 0 : index;
}

function takeNews() {
  const open = draft.suggestions[chosen];
  draft = drafts.refresh(draft, checker.found);
  chosen = open ? draft.suggestions.map(drafts.identity).indexOf(drafts.identity(open)) : -1;
  if (chosen < 0 && open && card.contains(document.activeElement)) chosen = nextFrom(open.start);
  render();
}

function adopt(next, delay = 0) {
  const level = byId("thorough").checked ? "picky" : "default";
  checker.want(paragraphs(next).map(({ text }) => text), level, delay);
  draft = drafts.refresh(next, checker.found);
  chosen = -1;
}

function show(next, delay) {
  adopt(next, delay);
  render();
}

export function write(text, inputType = "") {
  const typed = /^(insert(Composition)?Text|deleteContent)/.test(inputType);
  if (text !== draft.text) history.record(draft, typed ? inputType : null);
  show(drafts.retype(draft, text), typed ? TYPING_PAUSE_MS : 0);
}

export const recheck = () => show(draft);
export const undo = () => show(history.undo(draft));
export const redo = () => show(history.redo(draft));

/** Open the card of suggestion number `index`, or close it with -1. */
export function open(index) {
  chosen = index;
  render();
  if (index < 0) return;
  revealRow(index);
  card.scrollIntoView({ block: "nearest" });
  document.querySelector("mark.chosen").scrollIntoView({ block: "nearest" });
}

/** Open a card with the focus in it, ready for the keyboard. */
export function review(index = chosen >= 0 ? chosen : nextFrom(textarea.selectionStart - 1)) {
  open(index);
  if (index < 0) return;
  const { end } = draft.suggestions[index];
  textarea.setSelectionRange(end, end);
  if (!card.contains(document.activeElement)) byId("accept").focus({ preventScroll: true });
}

export function step(distance) {
  const count = draft.suggestions.length;
  review((chosen + distance + count) % count);
}

/** `verdict` is `accept` or `dismiss` from draft.js. The review goes on to the next suggestion. */
export function settle(verdict) {
  const suggestion = draft.suggestions[chosen];
  history.record(draft);
  adopt(verdict(draft, [suggestion]));
  review(nextFrom(suggestion.start));
}

export function settleAll(verdict) {
  history.record(draft);
  show(verdict(draft, draft.suggestions));
}
