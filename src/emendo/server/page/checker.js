const AT_ONCE = 4;
const RETRY_MS = 3000;
// Answers come in bursts, which are drawn together.
const BURST_MS = 50;
/** The suggestions for a paragraph in another language: none, but not because it is right. */
const FOREIGN = [];

/** Has the server check each paragraph once, and drops a request whose paragraph has changed meanwhile. */
export class Checker {
  /** Why the check is not complete, if it is stuck. */
  problem = "";
  #level = "default";
  #wanted = new Set();
  #found = new Map();
  #refused = new Map();
  #requests = new Map();
  #timer;
  #news = null;
  #onNews;

  constructor(onNews) {
    this.#onNews = onNews;
  }

  /** A paragraph's suggestions, or undefined until it has been checked. */
  found = (text) => (text.trim() ? this.#found.get(text.trimEnd()) : []);

  get busy() {
    return this.#unchecked().length > 0;
  }

  get allForeign() {
    return [...this.#wanted].every((text) => this.#found.get(text) === FOREIGN);
  }

  /** These are now the paragraphs to check, at this level, starting after `delay` milliseconds. */
  want(texts, level, delay) {
    const sameLevel = level === this.#level;
    this.#level = level;
    this.#wanted = new Set(texts.map((text) => text.trimEnd()).filter(Boolean));
    for (const known of [this.#requests, this.#found, this.#refused]) {
      for (const text of known.keys()) {
        if (sameLevel && this.#wanted.has(text)) continue;
        this.#requests.get(text)?.abort();
        known.delete(text);
      }
    }
    this.#carryOn(delay);
  }

  #unchecked() {
    return [...this.#wanted].filter((text) => !this.#found.has(text) && !this.#refused.has(text));
  }

  #carryOn(delay, problem = this.#refused.values().next().value ?? "") {
    this.problem = problem;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const waiting = this.#unchecked().filter((text) => !this.#requests.has(text));
      for (const text of waiting.slice(0, AT_ONCE - this.#requests.size)) this.#check(text);
    }, delay);
  }

  async #check(text) {
    const request = new AbortController();
    this.#requests.set(text, request);
    const body = new URLSearchParams({ language: "auto", level: this.#level, text });
    const answer = await post(body, request.signal);
    if (request.signal.aborted) return;
    this.#requests.delete(text);
    if (answer.matches) this.#found.set(text, suggestions(answer, text));
    if (answer.refusal) this.#refused.set(text, answer.refusal);
    this.#carryOn(answer.setback ? RETRY_MS : 0, answer.setback);
    this.#news ??= setTimeout(() => {
      this.#news = null;
      this.#onNews();
    }, BURST_MS);
  }
}

/** The matches; or a refusal, which is final; or a setback, which may pass. */
async function post(body, signal) {
  try {
    const response = await fetch("v2/check", { method: "POST", body, signal });
    if (response.ok) return await response.json();
    if (response.status > 500) return { setback: "Emendo is busy. Trying again…" };
    return { refusal: (await response.text()).replace(/^Error: /, "A paragraph was not checked. ") };
  } catch {
    return { setback: "Cannot reach Emendo. Is “emendo serve” still running? Trying again…" };
  }
}

function suggestions({ matches, language }, text) {
  if (!matches.length && !language.detectedLanguage.confidence) return FOREIGN;
  return matches.map(({ offset, length, replacements, message, rule }) => ({
    start: offset,
    end: offset + length,
    original: text.slice(offset, offset + length),
    replacement: replacements[0].value,
    message,
    title: rule.description,
    group: rule.category.id,
  }));
}
