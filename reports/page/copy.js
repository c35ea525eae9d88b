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

/** A report may have been moved or downloaded, so one on disk names the folder that it is in now.
 * @param {string} command */
function copyCommand(command) {
  const here = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  if (!location.href.startsWith("file:///") || /^\/\w:/.test(here) || !/^snag (approve|waive) /.test(command)) return copy(command);
  return copy(command.replace(String(document.body.dataset.from), () => `--from '${here.replaceAll("'", "'\\''")}'`));
}
