// Shortcuts and highlighting. Every page also works without them.

const queue = [...document.querySelectorAll(".queue > li")];

function select(place) {
  const item = queue[Math.max(0, Math.min(place, queue.length - 1))];
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
  const item = event.target.closest(".queue > li");
  const shortcuts = [...(item?.querySelectorAll("[aria-keyshortcuts]") ?? [])];
  const control = shortcuts.find((it) => it.getAttribute("aria-keyshortcuts") === event.key);
  if (event.key === "/") document.querySelector("[role=search] input").focus();
  else if (event.key === "j") select(queue.indexOf(item) + 1);
  else if (event.key === "k") select(queue.indexOf(item) - 1);
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});

// A second press must not send a second correction while the first is under way.
let sent = false;
window.addEventListener("pageshow", () => (sent = false));
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent) event.preventDefault();
  sent = true;
});

function light(mention) {
  for (const other of document.querySelectorAll(".mention")) {
    other.classList.toggle("lit", other.href === mention?.href);
  }
}

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, (event) => light(event.target.closest(".mention")));
}
light(document.getElementById(location.hash.slice(1)));
select(Number(new URLSearchParams(location.search).get("at")) || 0);
