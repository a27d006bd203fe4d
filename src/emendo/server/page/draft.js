// A draft is a text, the suggestions for it, and those that the writer dismissed, each list in order.
// Drafts never change, so undoing is going back to an earlier one.

import { sharedEnds } from "./difference.js";
import { paragraphs } from "./paragraphs.js";

export const blank = { text: "", suggestions: [], dismissed: [] };

export const identity = ({ start, end, replacement }) => `${start} ${end} ${replacement}`;

const moved = (span, distance) => ({ ...span, start: span.start + distance, end: span.end + distance });

/** Where the spans are after the changes. One that a change reaches into is gone. */
function follow(spans, changes) {
  let next = 0;
  let distance = 0;
  return spans.flatMap((span) => {
    for (; next < changes.length && changes[next].end <= span.start; next++) {
      const { start, end, replacement } = changes[next];
      distance += replacement.length - (end - start);
    }
    return changes[next]?.start < span.end ? [] : [moved(span, distance)];
  });
}

export function accept(draft, changes) {
  let text = "";
  let position = 0;
  for (const { start, end, replacement } of changes) {
    text += draft.text.slice(position, start) + replacement;
    position = end;
  }
  return {
    text: text + draft.text.slice(position),
    suggestions: follow(draft.suggestions, changes),
    dismissed: follow(draft.dismissed, changes),
  };
}

export function retype(draft, text) {
  const { head, tail } = sharedEnds(draft.text, text);
  const replacement = text.slice(head, text.length - tail);
  const typed = { start: head, end: draft.text.length - tail, replacement };
  // Typing at the edge of an underlined word changes the word too.
  const suggestions = draft.suggestions.filter(({ start, end }) => end < typed.start || typed.end < start);
  return accept({ ...draft, suggestions }, [typed]);
}

export function dismiss(draft, unwanted) {
  const dismissed = [...draft.dismissed, ...unwanted].sort((one, other) => one.start - other.start);
  return offer({ ...draft, dismissed }, draft.suggestions);
}

/** Take the suggestions that `found` has for a paragraph's text. Unchecked ones keep what they had. */
export function refresh(draft, found) {
  const suggestions = paragraphs(draft).flatMap(
    ({ start, text, suggestions }) => found(text)?.map((span) => moved(span, start)) ?? suggestions,
  );
  return offer(draft, suggestions);
}

function offer(draft, suggestions) {
  const dismissed = new Set(draft.dismissed.map(identity));
  return { ...draft, suggestions: suggestions.filter((span) => !dismissed.has(identity(span))) };
}
