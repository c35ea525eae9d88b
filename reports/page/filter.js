// Which scenes and findings are shown.
/* exported filterInForm, applyFilter */

const filterForm = /** @type {HTMLFormElement} */ (one("#filters"));
const filterNames = ["q", "severity", "check", "state"];
const mostScenesOpened = 12;
/** @type {WeakMap<HTMLElement, string>} */
const searchTexts = new WeakMap();
/** @type {string | undefined} */
let appliedFilter;

function filterInForm() {
  const pairs = filterNames.map((name) => [name, field(name, filterForm).value]);
  return new URLSearchParams(pairs.filter(([, value]) => value !== ""));
}

/** @param {HTMLElement} item A finding, or a scene for itself. @param {HTMLElement} scene */
function searchText(item, scene) {
  if (!searchTexts.has(item)) {
    const texts = all(item === scene ? ":scope > .note" : "p", item).map((part) => part.textContent);
    searchTexts.set(item, [scene.dataset.name, item.dataset.check, ...texts].join(" ").toLowerCase());
  }
  return String(searchTexts.get(item));
}

/** @param {HTMLElement} item @param {HTMLElement} scene @param {URLSearchParams} filter */
function passes(item, scene, filter) {
  return [...filter].every(([name, value]) =>
    name === "q"
      ? value.toLowerCase().split(/\s+/).every((word) => searchText(item, scene).includes(word))
      : (item.dataset[name] ?? "").split(" ").includes(value),
  );
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Sets the controls and the list together, so that they agree. @param {URLSearchParams} wanted */
function applyFilter(wanted) {
  for (const name of filterNames) field(name, filterForm).value = wanted.get(name) ?? "";
  for (const select of filterForm.querySelectorAll("select")) select.selectedIndex = Math.max(0, select.selectedIndex);
  const filter = filterInForm();
  if (String(filter) === appliedFilter) return;
  appliedFilter = String(filter);
  const filtered = appliedFilter !== "";
  const totals = { findings: 0, shown: 0, scenes: 0 };
  for (const scene of all(".scene")) {
    const findings = all(".finding", scene);
    for (const finding of findings) finding.hidden = !passes(finding, scene, filter);
    const shown = findings.filter((finding) => !finding.hidden).length;
    scene.hidden = shown === 0 && !passes(scene, scene, filter);
    totals.findings += findings.length;
    totals.shown += shown;
    if (scene.hidden) continue;
    if (++totals.scenes <= mostScenesOpened && filtered) scene.setAttribute("open", "");
    if (findings.length > 0) one(".shown", scene).textContent = shown < findings.length ? `${shown} of ` : "";
    layPins(scene);
  }
  const share = filtered ? `${totals.shown.toLocaleString("en")} of ` : "";
  one("#count").textContent = `${share}${counted(totals.findings, "finding")}, in ${counted(totals.scenes, "scene")}`;
  one("#nothing").hidden = totals.scenes > 0 || !filtered;
  one("#lead").hidden = filtered;
}
