// For each JSON list of sentences on standard input, prints them with Harper's first suggestions applied.
import { createInterface } from "node:readline";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const linter = new LocalLinter({ binary });

async function corrected(text) {
  const lints = await linter.lint(text, { language: "plaintext" });
  for (const lint of lints.sort((a, b) => b.span().start - a.span().start)) {
    const [first] = lint.suggestions();
    if (first) text = await linter.applySuggestion(text, lint, first);
  }
  return text;
}

for await (const line of createInterface({ input: process.stdin })) {
  const results = [];
  for (const text of JSON.parse(line)) results.push(await corrected(text));
  console.log(JSON.stringify(results));
}
