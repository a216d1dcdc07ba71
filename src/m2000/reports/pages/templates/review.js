const form = document.querySelector("form");
const status = form.querySelector("[role=status]");
const warning = document.querySelector("[role=alert]");
const prefix = `${form.dataset.sheet} `;
let unsaved = false;

// Each mark has an entry of its own, so that a second tab cannot overwrite the marks of the first.
function stored(action) {
  try {
    action(localStorage);
  } catch {
    warning.hidden = false;
  }
}

function restore() {
  stored((storage) => {
    storage.setItem(prefix, "");
    for (const name of new Set([...form.elements].map((field) => field.name).filter(Boolean))) {
      const value = storage.getItem(prefix + name);
      if (value !== null && form.elements[name].value !== value) form.elements[name].value = value;
    }
  });
}

function noteChange() {
  unsaved = true;
  if (status.textContent) status.textContent = "You have changed the review since then. Save it again.";
}

restore();
document.querySelector(".restored").hidden = ![...new FormData(form).values()].some(Boolean);
form.querySelector(".afresh").addEventListener("click", () => {
  if (!confirm("This erases the name and all marks in this browser. A saved review stays in your downloads.")) return;
  stored((storage) => Object.keys(storage).filter((key) => key.includes(prefix)).forEach((key) => storage.removeItem(key)));
  unsaved = false;
  form.reset();
  location.reload();
});
addEventListener("storage", ({ key }) => {
  if (key?.startsWith(prefix) && key !== prefix) {
    restore();
    noteChange();
  }
});
form.addEventListener("input", ({ target }) => {
  stored((storage) => storage.setItem(prefix + target.name, target.value));
  noteChange();
});
addEventListener("beforeunload", (event) => unsaved && !warning.hidden && event.preventDefault());
form.addEventListener("wheel", () => document.activeElement.type === "number" && document.activeElement.blur());

// All pictures of a pair start together, and again when the longest has ended. A new address makes a GIF start over.
let starts = 0;
for (const section of form.querySelectorAll("[data-pair]")) {
  const [button, images] = [section.querySelector(".play"), [...section.querySelectorAll("img")]];
  const motions = [...section.querySelectorAll("[data-mark=motion]")];
  let timer, playing = false, wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  async function start() {
    const addresses = images.map((image) => `${image.dataset.moving}?${starts}`);
    starts += 1;
    await Promise.allSettled(addresses.map((src) => Object.assign(new Image(), { src }).decode()));
    if (!playing) return;
    images.forEach((image, index) => (image.src = addresses[index]));
    motions.forEach((mark) => mark.setCustomValidity(""));
    stored((storage) => storage.setItem(`played ${prefix}${section.dataset.pair}`, "yes"));
    clearTimeout(timer);
    timer = setTimeout(start, Math.max(section.dataset.milliseconds, 2000));
  }

  function play(on) {
    if (on === playing) return;
    playing = on;
    button.textContent = on ? "Pause both" : "Play both";
    clearTimeout(timer);
    if (on) start();
    else images.forEach((image) => (image.src = image.dataset.still));
  }

  let seen = wanted;
  stored((storage) => (seen ||= storage.getItem(`played ${prefix}${section.dataset.pair}`)));
  if (!seen) motions.forEach((mark) => mark.setCustomValidity("Press “Play both” before you mark the motion."));
  button.addEventListener("click", () => play((wanted = !playing)));
  new IntersectionObserver((changes) => play(wanted && changes.at(-1).isIntersecting)).observe(section);
}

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
  const review = { schemaVersion: "2000m.v2.review.v1", sheet: form.dataset.sheet, reviewer: data.get("reviewer"), pairs };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(review, null, 2)], { type: "application/json" }));
  link.download = `review-${review.reviewer.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  // A page cannot know whether a download worked, so the marks stay.
  status.textContent = `Look for ${link.download} in your downloads, and send it back. If it is not there, try again.`;
});
