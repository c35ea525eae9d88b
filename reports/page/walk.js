// Walking in the first person, kept to the floor that a player can stand on.
/* exported Walker */

class Walker {
  /** @param {Lens} camera @param {HTMLElement} viewer @param {() => void} redraw */
  constructor(camera, viewer, redraw) {
    this.camera = camera;
    /** Set only while walking. @type {Floor | undefined} */
    this.floor = undefined;
    /** @type {Set<string>} */
    this.keys = new Set();
    const canvas = one("canvas", viewer);
    /** @param {string} code */
    const press = (code) => {
      this.keys.add(code);
      redraw();
    };
    canvas.addEventListener("keydown", (event) => {
      if (!this.floor || event.ctrlKey || event.metaKey || !/^(Key[WASD]|Arrow|Shift)/.test(event.code)) return;
      event.preventDefault();
      press(event.code);
    });
    canvas.addEventListener("keyup", (event) => this.keys.delete(event.code));
    canvas.addEventListener("blur", () => this.keys.clear());
    canvas.addEventListener("pointermove", (event) => {
      if (!this.floor || event.buttons !== 1) return;
      this.turn(-event.movementX / 250, -event.movementY / 250);
      redraw();
    });
    for (const button of all("[data-key]", viewer)) {
      button.onmousedown = (event) => event.preventDefault(); // The canvas keeps the keyboard.
      button.onpointerdown = () => press(String(button.dataset.key));
      button.onpointerup = button.onpointerleave = () => this.keys.clear();
    }
  }

  /** Stands on the floor that is nearest to `point`. @param {Floor} floor @param {Vector} point */
  begin(floor, point) {
    this.floor = floor;
    this.camera.position.copy(floor.nearest(point)).y += floor.eye;
    this.camera.rotation.reorder("YXZ");
    this.camera.rotation.set(-0.1, this.camera.rotation.y, 0);
  }

  /** @param {number} yaw @param {number} pitch */
  turn(yaw, pitch) {
    const { x, y } = this.camera.rotation;
    this.camera.rotation.set(Math.max(-1.5, Math.min(1.5, x + pitch)), y + yaw, 0);
  }

  /** Returns whether a key is still held. @param {number} seconds */
  step(seconds) {
    const floor = this.floor;
    if (!floor || this.keys.size === 0) return false;
    /** @param {string[]} codes */
    const held = (...codes) => Number(codes.some((code) => this.keys.has(code)));
    this.turn(2 * seconds * (held("ArrowLeft") - held("ArrowRight")), 0);
    const way = new THREE.Vector3(held("KeyD") - held("KeyA"), 0, held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp"));
    const position = this.camera.position;
    if (held("ShiftLeft", "ShiftRight") || floor.patches.length === 0) {
      position.addScaledVector(way.applyEuler(this.camera.rotation), 8 * seconds);
      return true;
    }
    // In short strides, one axis at a time, so as to slide along a wall and never cross one.
    const strides = Math.ceil((4 * seconds) / 0.1);
    way.applyAxisAngle(this.camera.up, this.camera.rotation.y).setLength((4 * seconds) / strides);
    const feet = position.clone().setY(position.y - floor.eye);
    const isAloft = floor.under(feet) === -Infinity;
    for (let i = 0; i < 2 * strides; ++i) {
      const next = feet.clone().add(i % 2 === 0 ? new THREE.Vector3(way.x, 0, 0) : new THREE.Vector3(0, 0, way.z));
      const y = floor.under(next);
      if (y > -Infinity) feet.copy(next).setY(y);
      else if (isAloft) feet.copy(next);
    }
    position.copy(feet).y += floor.eye;
    return true;
  }
}
