const MOST_STEPS = 200;
const PAUSE_MS = 1000;

/** Undo and redo. The browser's own knows nothing of accepted or dismissed suggestions. */
export class History {
  past = [];
  future = [];
  #run = null;

  /** Keep `draft`, which is about to change. A run of changes of one `kind`, such as typing, is one step. */
  record(draft, kind = null) {
    const now = performance.now();
    if (!(kind && kind === this.#run?.kind && now - this.#run.time < PAUSE_MS)) {
      this.past = [...this.past.slice(1 - MOST_STEPS), draft];
    }
    this.future = [];
    this.#run = { kind, time: now };
  }

  undo(draft) {
    return this.#step(draft, this.past, this.future);
  }

  redo(draft) {
    return this.#step(draft, this.future, this.past);
  }

  #step(draft, from, to) {
    if (!from.length) return draft;
    this.#run = null;
    to.push(draft);
    return from.pop();
  }
}
