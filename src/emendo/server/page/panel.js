// The count and the list of suggestions.

import { change } from "./change.js";
import { byId, childrenOf, element, highlight, say } from "./dom.js";

// A book's thousands of rows would slow typing down. Its underlines are all still there.
const MOST_ROWS = 300;

export const list = byId("list");

const drawRows = childrenOf(list, (row) => {
  const parts = [element("span", change(row), "change"), " ", element("span", [row.title], "kind")];
  const item = element("li", [element("button", parts)]);
  item.dataset.group = row.group;
  return item;
});

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function status({ text, suggestions, dismissed }, { busy, problem, allForeign }) {
  if (!text.trim()) return "Nothing to check yet";
  if (suggestions.length) return counted(suggestions.length, "suggestion");
  if (problem) return "Not checked";
  if (busy) return "Checking…";
  if (allForeign) return "This does not look like English";
  return dismissed.length ? "No more suggestions" : "No suggestions";
}

export function showPanel(draft, chosen, checker) {
  const { text, suggestions } = draft;
  const rows = suggestions.slice(0, MOST_ROWS);
  drawRows(rows.map(({ original, replacement, title, group }) => ({ original, replacement, title, group })));
  highlight(list, list.children[chosen]);
  say(byId("status"), status(draft, checker));
  say(byId("problem"), checker.problem);
  say(byId("more"), rows.length < suggestions.length ? `and ${suggestions.length - rows.length} more` : "");
  byId("panel").dataset.checking = checker.busy;
  byId("welcome").hidden = Boolean(text.trim());
  byId("all").hidden = !suggestions.length;
}

/** The number of the suggestion whose row was clicked, or -1. */
export const rowAt = ({ target }) => [...list.children].indexOf(target.closest("li"));

/** Scroll the list, and not the page, to a row. */
export function revealRow(index) {
  const row = list.children[index]?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (row) list.scrollTop += Math.min(row.top - frame.top, 0) + Math.max(row.bottom - frame.bottom, 0);
}
