// Fetching what the 3D view needs. A page on disk may run a script, but may not read a file.
/* exported loadLibrary, loadModel, unpack */

function loadLibrary() {
  if ("THREE" in window) return;
  document.head.append(Object.assign(document.createElement("script"), { text: one("#three").textContent }));
}

/** @param {string} path @returns {Promise<Model>} */
function loadModel(path) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.addEventListener("model", (event) => resolve(/** @type {CustomEvent<Model>} */ (event).detail));
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error(`${path} is missing or damaged`));
    };
    document.head.append(script);
  });
}

window.snagModel = (model) => document.currentScript?.dispatchEvent(new CustomEvent("model", { detail: model }));

/** @param {Packed} text */
function unpack(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = characters.charCodeAt(i);
  return bytes.buffer;
}
