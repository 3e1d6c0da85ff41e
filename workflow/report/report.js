// The report can be read without this, which adds sorting, filtering and keeping one's place.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A file is held once, however many places offer it.
for (const link of all('a[href^="#file-"]')) {
  const held = document.getElementById(link.hash.slice(1));
  link.download = held.download;
  link.href = held.href;
}

const people = document.querySelector("#people tbody");
const filters = document.querySelector(".filters");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : !isText;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const keyed = [...people.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent.trim();
    const key = isText ? text : parseFloat(text.replace("−", "-"));
    return { row, key, blank: key === "" || Number.isNaN(key) };
  });
  const compare = isText ? byName : (a, b) => a - b;
  keyed.sort((a, b) => a.blank - b.blank || (descending ? -1 : 1) * compare(a.key, b.key) || 0);
  people.append(...keyed.map(({ row }) => row));
}

function filter() {
  const words = filters.querySelector("input").value.toLowerCase().split(/\s+/);
  const choice = filters.querySelector("select").value;
  for (const row of people.rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    const flags = all(".flag", row).map((flag) => flag.dataset.kind);
    const chosen = { all: true, any: flags.length, none: !flags.length }[choice] ?? flags.includes(choice);
    row.hidden = !chosen || !words.every((word) => text.includes(word));
  }
  const shown = all("tr:not([hidden])", people).length;
  filters.querySelector("output").value = `${shown} of ${people.rows.length}`;
}

for (const heading of all("#people th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}
filters.hidden = false;
filters.addEventListener("input", filter);
filter();

// Next and previous follow the table as it is sorted and filtered.
function linkNeighbours() {
  const page = document.querySelector(".person:target");
  if (!page) return;
  const pagesOf = (selector) => [...new Set(all(selector, people).map((link) => link.hash))];
  let order = pagesOf("tr:not([hidden]) a");
  if (!order.includes(`#${page.id}`)) order = pagesOf("a");
  const place = order.indexOf(`#${page.id}`);
  for (const [relation, step] of [["prev", -1], ["next", 1]]) {
    const link = page.querySelector(`a[rel=${relation}]`);
    link.hidden = !order[place + step];
    link.href = order[place + step] ?? "#people";
  }
}
addEventListener("hashchange", linkNeighbours);
addEventListener("load", linkNeighbours);

let departure = null;
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const box = people.closest(".table");
  if (link?.matches('main a[href^="#person-"]')) {
    departure = { link, page: scrollY, box: box.scrollTop };
  } else if (link?.matches(".back") && departure) {
    event.preventDefault();
    location.hash = link.hash;
    departure.link.focus({ preventScroll: true });
    box.scrollTop = departure.box;
    scrollTo(0, departure.page);
  }
});
document.addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]", Escape: ".back" }[event.key];
  if (!wanted || event.altKey || event.metaKey || event.ctrlKey) return;
  document.querySelector(`.person:target a${wanted}:not([hidden])`)?.click();
});
