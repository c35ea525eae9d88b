// What clicks and keys do.

/** By a button's `data-do`. @type {Record<string, (source: HTMLElement) => void>} */
const actions = {
  theme: () => document.documentElement.classList.toggle("dark"),
  clear: () => followLink("#?"),
  enlarge,
  link: (source) => copy(`${location.href.split("#")[0]}#${around(source, ".finding")?.id}`),
  view: (source) => choose(/** @type {HTMLElement} */ (around(source, ".scene"))),
};

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.shiftKey || target.id === "toast") return;
  one("#toast").hidden = true;
  const link = around(target, "a[href^='#']");
  const doer = around(target, "[data-do]");
  const change = around(target, ".change");
  const finding = around(target, ".finding");
  const closed = around(target, ".scene:not([open])");
  if (link || doer) event.preventDefault();
  if (link) return followLink(String(link.getAttribute("href")));
  if (finding && !finding.classList.contains("current")) choose(finding);
  if (closed) choose(closed);
  if (doer) actions[String(doer.dataset.do)](doer);
  if (target.dataset.copy) copyCommand(target.dataset.copy);
  if (target.dataset.text) copy(target.dataset.text);
  if (change && target.dataset.view) change.dataset.view = target.dataset.view;
  if (target instanceof HTMLDialogElement) target.close();
});

document.addEventListener("input", (event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const change = around(target, ".change");
  if (change) moveDivider(change, target.valueAsNumber);
  if (around(target, "#filters")) filterChanged(target.name !== "q" || !/[?&]q=/.test(location.hash));
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const isTyping = target.matches("input[type=search]");
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = isTyping
    ? { Enter: () => stepFinding(1), Escape: () => target.blur() }
    : { j: () => stepFinding(1), k: () => stepFinding(-1), "/": () => field("q", document).select() };
  if (keys[event.key]) event.preventDefault();
  if (event.key === "/" && !isTyping) field("q", document).focus();
  keys[event.key]?.();
});

document.addEventListener("toggle", (event) => {
  if (event.target instanceof HTMLElement && event.target.matches(".scene[open]")) unfold(event.target);
}, true);
one("#filters").addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("hashchange", followAddress);
window.addEventListener("resize", () => all(".scene[open]").forEach(layPins));
new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--header", `${target.clientHeight}px`)).observe(one("header"));

document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
all(".scene[open]").forEach(unfold);
followAddress();
if (all(".scene").length === 1 && !document.querySelector(".current")) showInViewer(one(".scene"));
