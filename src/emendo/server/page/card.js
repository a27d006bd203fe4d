// The explanation that opens under an underline.

import { change } from "./change.js";
import { byId } from "./dom.js";

export const card = byId("card");

export function showCard(suggestions, chosen, mark) {
  const suggestion = suggestions[chosen];
  card.hidden = !suggestion;
  if (!suggestion) return;
  card.dataset.group = suggestion.group;
  byId("card-title").textContent = suggestion.title;
  byId("card-place").textContent = `${chosen + 1} of ${suggestions.length}`;
  byId("card-change").replaceChildren(...change(suggestion));
  byId("card-message").textContent = suggestion.message;

  const origin = card.parentElement.getBoundingClientRect();
  const lastLine = [...mark.getClientRects()].at(-1);
  card.style.setProperty("--x", `${lastLine.left - origin.left}px`);
  card.style.setProperty("--y", `${lastLine.bottom - origin.top}px`);
}
