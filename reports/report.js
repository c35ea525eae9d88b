// @ts-check
"use strict";

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

function applyFilters() {
  const name = field("scene-filter").value.toLowerCase();
  const check = field("check-filter").value;
  const state = field("state-filter").value;
  for (const scene of all(".scene")) {
    const hidden = new Set();
    const findings = all(".finding", scene);
    for (const finding of findings) {
      finding.hidden =
        (check !== "" && finding.dataset.check !== check) ||
        (state !== "" && !String(finding.dataset.state).split(" ").includes(state));
      if (finding.hidden) hidden.add("#" + finding.id);
    }
    for (const pin of all(".plan a", scene)) pin.hidden = hidden.has(pin.getAttribute("href"));
    const nothingLeft = (check !== "" || state !== "") && hidden.size === findings.length;
    scene.hidden = nothingLeft || !String(scene.dataset.name).toLowerCase().includes(name);
  }
}

/** @param {HTMLElement | null | undefined} element */
function reveal(element) {
  if (!element) return;
  const scene = element.closest("details");
  if (scene) scene.open = true;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "start" });
}

/** @param {number} by */
function stepFinding(by) {
  const findings = all(".scene:not([hidden]) .finding:not([hidden])");
  const here = findings.findIndex((finding) => finding.contains(document.activeElement));
  reveal(findings[Math.max(0, Math.min(findings.length - 1, here + by))]);
}

/** The command is shown as well, for browsers that keep the clipboard from a page on disk.
 * @param {string} command */
function copy(command) {
  const toast = field("toast");
  toast.textContent = command;
  toast.hidden = false;
  if (navigator.clipboard) navigator.clipboard.writeText(command).catch(() => undefined);
}

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const change = /** @type {HTMLElement | null} */ (target.closest(".change"));
  if (target.id !== "toast") field("toast").hidden = true;
  if (target.dataset.copy) copy(target.dataset.copy);
  if (change && target.dataset.view) change.dataset.view = target.dataset.view;
  if (target.id === "theme") document.documentElement.classList.toggle("dark");
});

document.addEventListener("input", (event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const change = /** @type {HTMLElement | null} */ (target.closest(".change"));
  if (change) change.style.setProperty("--split", target.value + "%");
  else applyFilters();
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") target.blur();
  if (target.matches("input[type=search], select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") stepFinding(1);
  if (event.key === "k") stepFinding(-1);
  if (event.key === "/") {
    event.preventDefault();
    field("scene-filter").focus();
  }
});

const revealLinked = () => reveal(document.getElementById(location.hash.slice(1)));
document.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("hashchange", revealLinked);
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
revealLinked();
