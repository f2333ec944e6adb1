// A box with `data-searches` asks that address at each keystroke, and shows the answer in the element that it controls.

let latestSearch = 0;
const resultsOf = (box) => document.getElementById(box.getAttribute("aria-controls"));

async function search(box) {
  const searchNumber = ++latestSearch;
  const response = await fetch(`${box.dataset.searches}?${new URLSearchParams({ words: box.value })}`).catch(() => null);
  const html = await response?.text();
  const results = resultsOf(box);
  if (searchNumber !== latestSearch || !results) return;
  if (!response?.ok) return results.replaceChildren("The search failed. Is Gambeson still running?");
  const hasCursor = results.contains(document.activeElement);
  if (!hasCursor) results.innerHTML = html;
  if (results.querySelector("[data-pending]")) setTimeout(() => searchNumber === latestSearch && search(box), 500);
}

document.addEventListener("input", ({ target }) => target.dataset.searches && search(target));

// Enter and the down arrow go from the box to the results, and the arrows move among them.
document.addEventListener("keydown", (event) => {
  const box = event.target.closest("[role=search]")?.querySelector("[data-searches]");
  if (!box) return;
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: event.target === box ? 1 : 0 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [box, ...resultsOf(box).querySelectorAll("button")];
  stops[stops.indexOf(event.target) + step]?.focus();
});
