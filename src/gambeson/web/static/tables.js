// A table that is too wide for its place is stacked: each row becomes a block, with a heading over each figure.

/** Give each cell its column's heading, for the style sheet to show. */
function labelCells(table) {
  const headings = [...table.tHead.rows[0].cells].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent.trim()));
  for (const row of table.querySelectorAll("tbody tr")) {
    let column = 0;
    for (const cell of row.cells) {
      cell.dataset.label = headings[column] ?? "";
      column += cell.colSpan;
    }
  }
}

/** Stack or unstack each table as its room requires. `data-stacked` holds the width that it needs as a table. */
function fitTables() {
  const tables = [...document.querySelectorAll(".scroll > table")].filter((table) => table.tHead?.rows.length);
  tables.forEach(labelCells);
  for (const table of tables) {
    const room = table.parentElement.clientWidth;
    if (room >= Number(table.dataset.stacked)) delete table.dataset.stacked;
    if (!table.dataset.stacked && table.offsetWidth > room + 1) table.dataset.stacked = table.offsetWidth;
  }
}

/** Fit the tables now, and again whenever the page or the window changes. */
export function keepTablesInView() {
  const observer = new MutationObserver(refit);
  function refit() {
    fitTables();
    observer.takeRecords(); // our own changes need no second look
  }
  observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["open", "hidden", "data-label"] });
  addEventListener("resize", refit);
  refit();
}
