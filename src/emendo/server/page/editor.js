// The writer types in a plain text area, so whatever is typed or pasted stays text.

import { sharedEnds } from "./difference.js";
import { byId, childrenOf, element, highlight } from "./dom.js";
import { paragraphs } from "./paragraphs.js";

export const textarea = byId("text");
const underlines = byId("underlines");
const marks = underlines.getElementsByTagName("mark");

const drawParagraphs = childrenOf(underlines, ({ text, spans }) => {
  const paragraph = element("div", []);
  let position = 0;
  for (const [start, end, group] of spans) {
    const mark = element("mark", [text.slice(start, end)]);
    mark.dataset.group = group;
    paragraph.append(text.slice(position, start), mark);
    position = end;
  }
  paragraph.append(text.slice(position));
  return paragraph;
});

/** A word's underline leaves out the space that is removed with it. */
function inked({ start, original, group }, origin) {
  const first = start - origin + original.length - original.trimStart().length;
  return [first, first + original.trim().length, group];
}

/** Show a draft, and return the underline of its suggestion number `chosen`. */
export function showText(draft, chosen) {
  if (textarea.value !== draft.text) {
    const caret = draft.text.length - sharedEnds(textarea.value, draft.text).tail;
    textarea.value = draft.text;
    textarea.setSelectionRange(caret, caret);
  }
  const parts = paragraphs(draft).map(({ start, text, suggestions }) => ({
    text,
    spans: suggestions.map((suggestion) => inked(suggestion, start)),
  }));
  // A text area has an empty line after a last line break, and other elements do not.
  parts.at(-1).text += "\n";
  drawParagraphs(parts);
  textarea.scrollTop = 0;
  highlight(underlines, marks[chosen]);
  return marks[chosen];
}

/** The number of the suggestion that is underlined at a click, or -1. */
export function underlineAt({ clientX, clientY }) {
  const mark = document.elementsFromPoint(clientX, clientY).find((found) => found.matches("mark"));
  return [...marks].indexOf(mark);
}
