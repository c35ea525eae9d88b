// The address holds the place and the filter, as "#ANCHOR?FILTER", so links and Back restore both.
/* exported followAddress, followLink, filterChanged, choose, stepFinding, unfold */

/** The finding or scene that `j` and `k` step from. @type {HTMLElement | null} */
let place = null;

/** @param {string} anchor @param {URLSearchParams} filter */
const addressOf = (anchor, filter) => `#${anchor}${String(filter) === "" ? "" : `?${filter}`}`;

/** A scene's pictures and tables are only text until it is opened. @param {HTMLElement} scene */
function unfold(scene) {
  const folded = all("noscript", scene);
  if (folded.length === 0) return;
  for (const part of folded) part.outerHTML = String(part.textContent);
  for (const plan of all(".plan img", scene)) plan.addEventListener("load", () => layPins(scene));
}

/** Makes a finding or a scene the current one. @param {HTMLElement} item */
function choose(item) {
  const scene = /** @type {HTMLElement} */ (item.closest(".scene"));
  place?.classList.remove("current");
  place = item;
  item.classList.add("current");
  history.replaceState(null, "", addressOf(item.id, filterInForm()));
  showInViewer(scene, item.dataset.id);
}

/** @param {HTMLElement} item */
function reveal(item) {
  const scene = /** @type {HTMLElement} */ (item.closest(".scene"));
  if (item.hidden || scene.hidden) applyFilter(new URLSearchParams());
  scene.setAttribute("open", "");
  unfold(scene);
  choose(item);
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "start" });
}

function followAddress() {
  const [anchor, query] = location.hash.slice(1).split("?");
  applyFilter(new URLSearchParams(query));
  // A finding that has gone still names its scene.
  const [item, scene] = [anchor, `s-${anchor.split("-")[1]}`].map((id) => around(document.getElementById(id), ".finding, .scene"));
  const found = item ?? scene;
  const lost = one("#lost");
  lost.hidden = anchor === "" || item !== null;
  if (!lost.hidden) (scene ?? one("#lead")).before(lost);
  if (found) reveal(found);
  if (!lost.hidden) lost.scrollIntoView({ block: "start" });
}

/** A link within the page keeps the filter, unless that hides what it leads to. @param {string} hash */
function followLink(hash) {
  history.pushState(null, "", hash.includes("?") ? hash : addressOf(hash.slice(1), filterInForm()));
  followAddress();
}

/** @param {boolean} isAStep Whether Back should undo it; not so for each letter of a word. */
function filterChanged(isAStep) {
  const filter = filterInForm();
  history[isAStep ? "pushState" : "replaceState"](null, "", addressOf("", filter));
  one("#lost").hidden = true;
  applyFilter(filter);
}

/** @param {1 | -1} by */
function stepFinding(by) {
  const findings = all(".scene:not([hidden]) .finding:not([hidden])");
  if (by < 0) findings.reverse();
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = findings.find((finding) => !place || place.compareDocumentPosition(finding) & side) ?? findings.at(-1);
  if (next) reveal(next);
}
