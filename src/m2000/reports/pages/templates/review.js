const form = document.querySelector("form");
const { sheet } = form.dataset;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const data = new FormData(form);
  const marks = (game) =>
    Object.fromEntries([...game.querySelectorAll("[data-mark]")].map((mark) => [mark.dataset.mark, mark.valueAsNumber]));
  const pairs = [...form.querySelectorAll("[data-pair]")].map((section) => ({
    pair: section.dataset.pair,
    ...Object.fromEntries([...section.querySelectorAll("[data-game]")].map((game) => [game.dataset.game, marks(game)])),
    ...Object.fromEntries(
      ["preference", "confidence", "reason"].map((name) => [name, data.get(`${section.dataset.pair}.${name}`)]),
    ),
  }));
  const review = { schemaVersion: "2000m.v2.review.v1", sheet, reviewer: data.get("reviewer"), pairs };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(review, null, 2)], { type: "application/json" }));
  link.download = `review-${review.reviewer.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  form.querySelector("[role=status]").textContent = `Saved as ${link.download}. Send that file back.`;
  localStorage.removeItem(sheet);
});

form.addEventListener("input", () => localStorage.setItem(sheet, JSON.stringify([...new FormData(form)])));
for (const [name, value] of JSON.parse(localStorage.getItem(sheet) ?? "[]")) {
  form.elements[name].value = value;
}
