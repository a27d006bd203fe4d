import { sharedEnds } from "./difference.js";

export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(tag, children, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Keeps one child of `parent` for each item, and redraws only from the first to the last that changed. */
export function childrenOf(parent, draw) {
  let drawn = [];
  return (items) => {
    const keys = items.map((item) => JSON.stringify(item));
    const { head, tail } = sharedEnds(drawn, keys);
    const old = [...parent.children];
    const fresh = document.createDocumentFragment();
    for (const child of old.slice(head, old.length - tail)) child.remove();
    for (const item of items.slice(head, items.length - tail)) fresh.append(draw(item));
    parent.insertBefore(fresh, old[old.length - tail] ?? null);
    drawn = keys;
  };
}

/** Give the class "chosen" to `chosen` alone among the elements in `parent`. */
export function highlight(parent, chosen) {
  parent.querySelector(".chosen")?.classList.remove("chosen");
  chosen?.classList.add("chosen");
}

/** Screen readers announce a live region whenever it is written to, even with what it already says. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
