const byText = new Intl.Collator("en", { numeric: true }).compare;

// The order is kept for the tab, so that any way back to the page finds it again. A browser may refuse that.
function kept(number, order) {
  try {
    if (order) sessionStorage.setItem(`${location.pathname} ${number}`, JSON.stringify(order));
    return JSON.parse(sessionStorage.getItem(`${location.pathname} ${number}`));
  } catch {
    return null;
  }
}

document.querySelectorAll("table").forEach((table, number) => {
  // A cell with an empty value is unknown, and comes last in either order.
  function sort(column, order) {
    const compare = (one, other) => {
      const [a, b] = [one, other].map((row) => row.cells[column]);
      const rising = "value" in a.dataset ? a.dataset.value - b.dataset.value : byText(a.textContent, b.textContent);
      return (a.dataset.value === "") - (b.dataset.value === "") || (order === "ascending" ? rising : -rising);
    };
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    table.tHead.rows[0].cells[column].setAttribute("aria-sort", order);
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
    kept(number, [column, order]);
  }

  for (const heading of table.querySelectorAll("th[data-first]")) {
    heading.querySelector("button").addEventListener("click", () => {
      const flipped = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
      sort(heading.cellIndex, flipped ?? heading.dataset.first);
    });
  }
  const before = kept(number);
  if (before && table.tHead?.rows[0].cells[before[0]]?.dataset.first) sort(...before);
});
