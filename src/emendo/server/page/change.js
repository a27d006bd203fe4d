import { sharedEnds } from "./difference.js";
import { element } from "./dom.js";

const tokens = (text) => text.match(/[\p{L}\p{M}\p{N}'’]+|./gsu) ?? [];

/** A suggestion as it is shown: what goes, struck out, and what comes, between the words that stay. */
export function change({ original, replacement }) {
  const [before, after] = [tokens(original), tokens(replacement)];
  const { head, tail } = sharedEnds(before, after);
  const [gone, come] = [before, after].map((side) => side.slice(head, side.length - tail).join(""));
  // A space by itself cannot be seen to come or go.
  if (![gone, come].every((side) => !side || side.trim())) {
    return [element("del", [original]), element("ins", [replacement])];
  }
  return [
    before.slice(0, head).join(""),
    ...marked("del", gone, !come),
    ...marked("ins", come, !gone),
    before.slice(before.length - tail).join(""),
  ];
}

function marked(tag, text, keepSpaces) {
  if (!text) return [];
  const words = element(tag, [text.trim()]);
  return keepSpaces ? [/^\s/.test(text) ? " " : "", words, /\s$/.test(text) ? " " : ""] : [words];
}
