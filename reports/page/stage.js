// There is one 3D view, which moves to the scene that is being looked at.
/* exported showInViewer */

/** @type {Viewer | undefined} */
let viewer;
/** @type {{scene: HTMLElement, ready: Promise<void>} | undefined} */
let staged;
/** The last finding that was asked for. @type {string | undefined} */
let wantedFinding;

/** @param {HTMLElement} scene */
async function stage(scene) {
  const element = one("#viewer");
  const own = one(".stage", scene);
  element.hidden = true;
  // Room is made at once, so that the page does not shift when the level comes.
  staged?.scene.classList.remove("staged");
  scene.classList.add("staged");
  try {
    loadLibrary();
    viewer ??= new Viewer(element);
  } catch {
    document.body.classList.add("flat");
    for (const other of all(".stage")) other.textContent = "The 3D view needs WebGL, which this browser lacks.";
    return;
  }
  try {
    const model = await loadModel(String(scene.dataset.model));
    if (staged?.scene !== scene) return;
    own.append(element);
    element.hidden = false;
    viewer.open(model, "earlier" in scene.dataset);
  } catch (error) {
    own.replaceChildren(`No 3D view: ${error instanceof Error ? error.message : error}`);
    document.body.append(element);
  }
}

/** @param {HTMLElement} scene @param {string} [id] A finding to fly to. */
async function showInViewer(scene, id) {
  if (!scene.dataset.model || document.body.classList.contains("flat")) return;
  if (staged?.scene !== scene) staged = { scene, ready: stage(scene) };
  wantedFinding = id;
  await staged.ready;
  if (staged.scene === scene && wantedFinding === id && !one("#viewer").hidden) viewer?.showFinding(id);
}
