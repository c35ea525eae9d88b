// Copying commands, positions and links.
/* exported copy, copyCommand */

/** The text is shown as well, for browsers that keep the clipboard from a page. @param {string} text */
async function copy(text) {
  const toast = one("#toast");
  toast.textContent = text;
  toast.hidden = false;
  try {
    await navigator.clipboard.writeText(text);
    toast.dataset.note = "Copied: ";
  } catch {
    getSelection()?.selectAllChildren(toast);
    toast.dataset.note = document.execCommand("copy") ? "Copied: " : "Copy this: ";
  }
}

/** A report that was moved or downloaded names its own folder, not the one it was written to.
 * @param {string} command */
function copyCommand(command) {
  const { folder = "", from = "" } = document.body.dataset;
  const here = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  const written = `/${folder}`.replace(/\/\.?(?=\/|$)/g, "");
  const moved = location.protocol === "file:" && !here.endsWith(written) && /^snag (approve|waive) /.test(command);
  return copy(moved ? command.replace(from, () => `--from '${here.replaceAll("'", "'\\''")}'`) : command);
}
