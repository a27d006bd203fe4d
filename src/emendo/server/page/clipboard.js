// Copying the text. It is kept nowhere else, so the browser asks before the page is left without a copy.

import { byId } from "./dom.js";
import { textarea } from "./editor.js";

const NOTICE_MS = 2000;
const button = byId("copy");
let copied = "";

button.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(textarea.value);
    copied = textarea.value;
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages that come from another machine without HTTPS.
    textarea.select();
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = "Copy"), NOTICE_MS);
});

textarea.addEventListener("copy", () => {
  copied = textarea.value.slice(textarea.selectionStart, textarea.selectionEnd);
});

addEventListener("beforeunload", (event) => {
  if (textarea.value.trim() && textarea.value !== copied) event.preventDefault();
});
