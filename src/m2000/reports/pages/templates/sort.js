const byText = new Intl.Collator("en", { numeric: true }).compare;

// The order is kept with the page's entry in the history, so that Back finds it again.
document.querySelectorAll("table").forEach((table, number) => {
  function sort(column, order) {
    const compare = (one, other) => {
      const [a, b] = [one, other].map((row) => row.cells[column]);
      return "value" in a.dataset ? a.dataset.value - b.dataset.value : byText(a.textContent, b.textContent);
    };
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    table.tHead.rows[0].cells[column].setAttribute("aria-sort", order);
    const rows = [...table.tBodies[0].rows].sort((a, b) => (order === "ascending" ? compare(a, b) : compare(b, a)));
    table.tBodies[0].append(...rows);
    history.replaceState({ ...history.state, [number]: [column, order] }, "");
  }

  for (const heading of table.querySelectorAll("th[data-first]")) {
    heading.querySelector("button").addEventListener("click", () => {
      const flipped = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
      sort(heading.cellIndex, flipped ?? heading.dataset.first);
    });
  }
  if (history.state?.[number]) sort(...history.state[number]);
});
