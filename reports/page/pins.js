// Pins on floor plans.
/* exported layPins */

const pinPitch = 29;

/** The nearest place to (x, y), on a spiral, that is on the plan and clear of other pins.
 * @param {number} x @param {number} y @param {number[][]} taken @param {HTMLElement} plan */
function freePlace(x, y, taken, plan) {
  for (let turn = 0; turn < 600; ++turn) {
    const radius = 8 * Math.sqrt(turn);
    const [u, v] = [x + radius * Math.cos(2.4 * turn), y + radius * Math.sin(2.4 * turn)];
    const isOnPlan = u >= 0 && v >= 0 && u <= plan.clientWidth && v <= plan.clientHeight;
    if (isOnPlan && taken.every(([a, b]) => Math.max(Math.abs(a - u), Math.abs(b - v)) >= pinPitch)) return [u, v];
  }
  return [x, y];
}

/** Hides the pins of hidden findings, and moves the rest apart, each on a line from its place.
 * @param {HTMLElement} scene */
function layPins(scene) {
  for (const plan of all(".plan", scene)) {
    /** @type {number[][]} */
    const taken = [];
    for (const pin of all(".number", plan)) {
      pin.hidden = pin instanceof HTMLAnchorElement && one(pin.hash, scene).hidden;
      if (pin.hidden) continue;
      const x = (parseFloat(pin.style.left) * plan.clientWidth) / 100;
      const y = (parseFloat(pin.style.top) * plan.clientHeight) / 100;
      const [u, v] = freePlace(x, y, taken, plan);
      taken.push([u, v]);
      pin.style.margin = `${v - y}px 0 0 ${u - x}px`;
      pin.style.setProperty("--reach", `${Math.hypot(u - x, v - y)}px`);
      pin.style.setProperty("--angle", `${Math.atan2(y - v, x - u)}rad`);
    }
  }
}
