// The page is patched and not reloaded, so that what the reader has opened stays open and in its place.
const main = document.querySelector("main");
const lost = document.querySelector("#viewer-lost");

function patch(fresh) {
  if (!fresh.querySelector("#viewer-lost")) return location.reload();
  const [olds, news] = [[...main.children], [...fresh.querySelector("main").children]];
  news.forEach((part, index) => {
    const old = olds[index];
    if (!old) main.append(part);
    else if (old !== lost && !old.querySelector("details[open]") && !old.isEqualNode(part)) old.replaceWith(part);
  });
  olds.slice(news.length).forEach((old) => old.remove());
}

async function update() {
  try {
    const reply = await fetch(location.href, { cache: "no-store" });
    if (reply.ok) patch(new DOMParser().parseFromString(await reply.text(), "text/html"));
    lost.hidden = reply.ok;
  } catch {
    lost.hidden = false;
  }
  setTimeout(update, 3000);
}

setTimeout(update, 3000);
