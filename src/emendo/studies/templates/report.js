"use strict";
const PAGE = 20;

// Text only ever becomes text nodes, so nothing in a sentence or a name is read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function marked(source, marks, chosenType) {
  const tokens = source.split(" ");
  const parts = [];
  let done = 0;
  for (const [start, end, correction, type, verdict] of marks) {
    const original = tokens.slice(start, end).join(" ");
    const edit = element("span", `edit ${verdict} ${type && type === chosenType ? "chosen" : ""}`);
    if (original) edit.append(element("del", "", original), correction ? " " : "");
    if (correction) edit.append(element("ins", "", correction));
    if (type) edit.append(element("small", "", type));
    parts.push(tokens.slice(done, start).join(" "), " ", edit, " ");
    done = end;
  }
  return [...parts, tokens.slice(done).join(" ")];
}

function card([line, source, , references, versions], chosenType) {
  const row = (className, label, ...text) => element("div", className, element("dt", "", label), element("dd", "", ...text));
  const version = (className) => ([authors, marks]) =>
    row(className, authors.join(", "), ...(marks.length ? marked(source, marks, chosenType) : [element("span", "unchanged", "no change")]));
  const rows = [row("given", `Source, line ${line}`, source), ...references.map(version("given")), ...versions.map(version(""))];
  return element("li", "", element("dl", "", ...rows));
}

function mentions([, source, , , versions], words) {
  const corrections = versions.flatMap(([, marks]) => marks.map((mark) => mark[2]));
  return [source, ...corrections].some((text) => text.toLowerCase().includes(words));
}

function browse(panel) {
  const sentences = JSON.parse(panel.querySelector("script").textContent);
  const [select, search, status, list, more] = ["select", "input", "output", "ol", ".more"].map((name) => panel.querySelector(name));
  const typeButtons = [...panel.parentElement.querySelectorAll(".heat th button")];
  const counts = new Map(typeButtons.map((button) => [button.textContent, 0]));
  for (const [, , types] of sentences) for (const type of types) counts.set(type, (counts.get(type) ?? 0) + 1);
  for (const type of [...counts.keys()].sort()) select.add(new Option(`${type} (${counts.get(type)})`, type));

  let found = [];
  function showMore() {
    const shown = list.childElementCount;
    list.append(...found.slice(shown, shown + PAGE).map((sentence) => card(sentence, select.value)));
    more.hidden = list.childElementCount === found.length;
  }
  function filter() {
    const words = search.value.trim().toLowerCase();
    found = sentences.filter((sentence) => (!select.value || sentence[2].includes(select.value)) && mentions(sentence, words));
    status.value = `${found.length.toLocaleString("en")} of ${sentences.length.toLocaleString("en")}`;
    list.replaceChildren();
    showMore();
  }
  select.onchange = search.oninput = filter;
  more.onclick = showMore;
  for (const button of typeButtons) {
    button.onclick = () => {
      select.value = button.textContent;
      filter();
      panel.scrollIntoView();
    };
  }
  filter();
}

document.querySelectorAll(".sentences").forEach(browse);
