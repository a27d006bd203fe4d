// A blank line, or a line's end after what is plainly the end of a sentence.
const BREAK = /\n(?:[^\S\n]*\n)+|(?<=[a-z]{4}[.!?])\n/g;

/** The text in parts that can be checked and drawn one by one, each with the suggestions inside it. */
export function paragraphs({ text, suggestions }) {
  const ends = [...text.matchAll(BREAK)].map((gap) => gap.index + gap[0].length);
  let start = 0;
  let next = 0;
  return [...ends, text.length].map((end) => {
    const first = next;
    while (next < suggestions.length && suggestions[next].start < end) next++;
    const paragraph = { start, text: text.slice(start, end), suggestions: suggestions.slice(first, next) };
    start = end;
    return paragraph;
  });
}
