// Before and after, and pictures at full size.
/* exported enlarge, moveDivider */

/** @param {HTMLElement} source A link to a picture, or something in a before and after. */
function enlarge(source) {
  const box = /** @type {HTMLDialogElement} */ (one("#lightbox"));
  const shown = /** @type {HTMLElement} */ ((around(source, ".change") ?? one("img", source)).cloneNode(true));
  for (const image of shown instanceof HTMLImageElement ? [shown] : shown.querySelectorAll("img")) {
    image.loading = "eager";
    image.addEventListener("load", () => {
      // As large as fits, and never smaller than it is.
      const fits = Math.min(innerWidth - 48, ((innerHeight - 150) * image.naturalWidth) / image.naturalHeight);
      shown.style.width = `${Math.max(image.naturalWidth, Math.min(fits, 2 * image.naturalWidth))}px`;
    });
  }
  one("div", box).replaceChildren(shown);
  box.showModal();
}

/** @param {HTMLElement} change @param {number} percent */
function moveDivider(change, percent) {
  change.style.setProperty("--split", `${percent}%`);
}
