// The 3D view: its camera, its tools, and when it draws.
/* exported Viewer */

/** @type {Record<string, string>} */
const legends = {
  collision: "Blue is drawn and solid. Violet is solid only.",
  floor: "Blue is reached on foot, and green by jumping. Pink is cut off.",
  changes: "Orange has changed, and blue is where it was.",
  earlier: "Blue is as it was. A shape that no part has now is a box.",
  orbit: "Drag to turn, right-drag to pan, scroll to zoom.",
  walk: "W A S D to walk, drag to look, Shift to fly.",
};
const flightSeconds = matchMedia("(prefers-reduced-motion)").matches ? 0.01 : 0.7;

class Viewer {
  /** Throws where there is no WebGL. @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.canvas = /** @type {HTMLCanvasElement} */ (one("canvas", element));
    this.renderer = new THREE.WebGLRenderer({ canvas: this.canvas, antialias: true, preserveDrawingBuffer: true });
    Object.assign(this.renderer, { gammaOutput: true, gammaFactor: 2.2 });
    this.renderer.setClearColor(0x1d2633);
    this.camera = new THREE.PerspectiveCamera(62);
    const headlight = new THREE.DirectionalLight(0xffffff, 0.45);
    headlight.position.set(0.5, 0.7, 1);
    this.camera.add(headlight, headlight.target);
    this.world = new THREE.Scene().add(this.camera, new THREE.HemisphereLight(0xffffff, 0x707070, 0.55));
    this.orbit = Object.assign(new THREE.OrbitControls(this.camera, this.canvas), { enableKeys: false, screenSpacePanning: true });
    this.walker = new Walker(this.camera, element, () => this.redraw());
    /** @type {{model: Model, floor: Floor, meshes: LevelMeshes} | undefined} */
    this.level = undefined;
    /** @type {Fault | undefined} */
    this.fault = undefined;
    /** What is moving, by name. Each is given how far along it is, from 0 to 1.
     * @type {Map<string, {began: number, seconds: number, set: (share: number) => void}>} */
    this.motions = new Map();
    this.isDue = false;
    this.lastFrame = 0;
    this.listen();
  }

  /** @param {string} name */
  tool(name) {
    return field(name, this.element);
  }

  listen() {
    this.orbit.addEventListener("change", () => this.redraw());
    this.orbit.addEventListener("start", () => this.motions.delete("camera"));
    this.canvas.addEventListener("pointerdown", () => this.canvas.focus({ preventScroll: true }));
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.element.addEventListener("input", () => this.applyTools());
    this.tool("mode").addEventListener("change", () => this.setMode(this.tool("mode").value));
    this.tool("whole").onclick = () => this.showWhole(flightSeconds);
    this.tool("follow").onclick = () => this.followRoute();
    this.tool("full").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen());
  }

  /** @param {Model} model @param {boolean} hasEarlier */
  open(model, hasEarlier) {
    if (this.level) this.world.remove(this.level.meshes.group);
    this.level?.meshes.dispose();
    const floor = new Floor(model.floor);
    const meshes = new LevelMeshes(model, floor, () => this.redraw());
    this.level = { model, floor, meshes };
    this.world.add(meshes.group);
    for (const option of all("[value=changes], [value=earlier]", this.element)) option.hidden = !hasEarlier;
    if (!hasEarlier && /changes|earlier/.test(this.tool("layer").value)) this.tool("layer").value = "drawn";
    Object.assign(this.tool("cut"), { min: meshes.bounds.min.y, max: meshes.bounds.max.y + 0.1 });
    this.paint(undefined);
    this.showWhole(0);
  }

  /** @param {Exhibit | undefined} exhibit */
  paint(exhibit) {
    if (this.fault) this.world.remove(this.fault.group);
    this.fault?.dispose();
    this.motions.clear();
    this.fault = exhibit && new Fault(exhibit);
    if (this.fault) this.world.add(this.fault.group);
    this.tool("follow").hidden = !this.fault?.hasRoute;
    this.redraw();
  }

  /** @param {string | undefined} id A finding's. */
  showFinding(id) {
    this.paint(id === undefined ? undefined : this.level?.model.findings[id]);
    const fault = this.fault;
    if (!fault) return;
    this.tool("cut").valueAsNumber = Math.max(fault.top, fault.eye.y) + 0.1;
    this.flyTo(fault.eye, fault.position, flightSeconds);
    if (fault.hasRoute) this.move("runner", fault.seconds(), (share) => fault.runner.position.copy(fault.along(share)));
  }

  /** @param {number} seconds */
  showWhole(seconds) {
    if (!this.level) return;
    const { model, floor, meshes } = this.level;
    // Scenery may reach far beyond where anyone goes.
    const box = floor.patches.length > 0 ? new THREE.Box3() : meshes.bounds;
    for (const [x0, z0, x1, z1, y] of floor.patches) box.expandByPoint(new THREE.Vector3(x0, y, z0)).expandByPoint(new THREE.Vector3(x1, y, z1));
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    this.tool("cut").valueAsNumber = model.start ? model.start[1] + floor.eye + 0.5 : meshes.bounds.max.y + 0.1;
    this.flyTo(new THREE.Vector3(0.3, 1.3, 0.9).multiplyScalar(1.15 * radius + 1).add(center), center, seconds);
  }

  followRoute() {
    const { fault, level } = this;
    if (!fault || !level) return;
    this.setMode("orbit");
    const behind = 2 / fault.route.getLength();
    const eye = new THREE.Vector3(0, level.floor.eye, 0);
    this.motions.clear();
    this.move("camera", fault.seconds(), (share) => {
      fault.runner.position.copy(fault.along(share));
      this.camera.position.copy(fault.along(share - behind)).add(eye);
      this.orbit.target.copy(fault.along(share + behind / 2)).addScaledVector(eye, 0.4);
      this.orbit.update();
    });
  }

  /** @param {Vector} eye @param {Vector} target @param {number} seconds */
  flyTo(eye, target, seconds) {
    this.setMode("orbit");
    const [fromEye, fromTarget] = [this.camera.position.clone(), this.orbit.target.clone()];
    this.move("camera", seconds, (share) => {
      const eased = share * share * (3 - 2 * share);
      this.camera.position.lerpVectors(fromEye, eye, eased);
      this.orbit.target.lerpVectors(fromTarget, target, eased);
      this.orbit.update();
    });
  }

  /** @param {string} name @param {number} seconds @param {(share: number) => void} set */
  move(name, seconds, set) {
    if (seconds > 0) this.motions.set(name, { began: performance.now(), seconds, set });
    else set(1);
    this.redraw();
  }

  /** @param {string} mode */
  setMode(mode) {
    this.tool("mode").value = this.element.dataset.mode = mode;
    this.motions.delete("camera");
    if (mode === "walk" && this.level) {
      const { model, floor } = this.level;
      const here = this.camera.position.clone().setY(this.camera.position.y - floor.eye);
      this.walker.begin(floor, this.fault || !model.start ? here : new THREE.Vector3(...model.start));
      this.canvas.focus({ preventScroll: true });
    } else if (this.walker.floor) {
      this.walker.floor = undefined;
      this.camera.getWorldDirection(this.orbit.target).multiplyScalar(3).add(this.camera.position);
    }
    this.orbit.enabled = mode === "orbit";
    this.applyTools();
  }

  applyTools() {
    const layer = this.tool("layer").value;
    this.level?.meshes.show(layer);
    one(".legend span", this.element).textContent = `${legends[layer] ?? ""} ${legends[this.tool("mode").value]}`;
    this.redraw();
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    this.element.setAttribute("aria-busy", "true");
    this.lastFrame ||= performance.now();
    requestAnimationFrame(() => this.advance());
  }

  advance() {
    const now = performance.now();
    for (const [name, { began, seconds, set }] of this.motions) {
      const share = Math.min(1, (now - began) / 1000 / seconds);
      set(share);
      if (share === 1) this.motions.delete(name);
    }
    const goesOn = this.walker.step(Math.min(0.5, (now - this.lastFrame) / 1000 + 1e-3)) || this.motions.size > 0;
    this.draw();
    this.isDue = false;
    this.lastFrame = goesOn ? now : 0;
    this.element.setAttribute("aria-busy", "false");
    if (goesOn) this.redraw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { camera, level, renderer } = this;
    if (!level || width === 0) return;
    const scale = Math.min(2, devicePixelRatio);
    if (this.canvas.width !== Math.floor(width * scale) || this.canvas.height !== Math.floor(height * scale))
      renderer.setSize(Math.floor(width * scale), Math.floor(height * scale), false);
    const bounds = level.meshes.bounds;
    const away = bounds.distanceToPoint(camera.position);
    Object.assign(camera, { aspect: width / height, near: 0.05 + away / 10, far: away + bounds.min.distanceTo(bounds.max) + 50 });
    camera.updateProjectionMatrix();
    const cut = this.tool("cut").valueAsNumber;
    const cuts = this.tool("cuts").checked && !this.walker.floor && camera.position.y > cut;
    renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, -1, 0), cuts ? cut : bounds.max.y + 1e3)];
    renderer.render(this.world, camera);
    const at = camera.position.clone().applyMatrix4(new THREE.Matrix4().fromArray(level.model.toFile));
    one(".legend output", this.element).textContent = `(${at.toArray().map((value) => value.toFixed(1)).join(", ")})`;
  }
}
