const byText = new Intl.Collator("en", { numeric: true }).compare;

for (const heading of document.querySelectorAll("th[data-first]")) {
  heading.querySelector("button").addEventListener("click", () => {
    const table = heading.closest("table");
    const flipped = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
    const order = flipped ?? heading.dataset.first;
    const compare = (one, other) => {
      const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
      return "value" in a.dataset ? a.dataset.value - b.dataset.value : byText(a.textContent, b.textContent);
    };
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const rows = [...table.tBodies[0].rows].sort((a, b) => (order === "ascending" ? compare(a, b) : compare(b, a)));
    table.tBodies[0].append(...rows);
  });
}
