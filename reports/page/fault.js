// A finding's paint and route.
/* exported Fault */

/** Drawn twice: plainly where it is seen, and faintly through what hides it.
 * @param {import("three").BufferGeometry} geometry @param {number} color @param {number} opacity */
function xRayed(geometry, color, opacity) {
  const look = { color, transparent: true, depthWrite: false, side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -8 };
  return [
    new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ ...look, opacity })),
    new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ ...look, opacity: opacity / 3, depthTest: false })),
  ];
}

/** @param {import("three").BufferGeometry} geometry */
function outlineOf(geometry) {
  const material = new THREE.LineBasicMaterial({ color: 0xffd000, transparent: true, depthTest: false });
  return Object.assign(new THREE.LineSegments(new THREE.EdgesGeometry(geometry, 30), material), { renderOrder: 1 });
}

class Fault {
  /** @param {Exhibit} exhibit */
  constructor(exhibit) {
    this.position = new THREE.Vector3(...exhibit.position);
    this.eye = exhibit.eye ? new THREE.Vector3(...exhibit.eye) : this.position.clone().addScalar(2);
    this.group = new THREE.Group();
    if (exhibit.frame) {
      const box = new THREE.Box3(...exhibit.frame.map((corner) => new THREE.Vector3(...corner)));
      const { x, y, z } = box.getCenter(new THREE.Vector3());
      this.group.add(outlineOf(new THREE.BoxBufferGeometry(...box.getSize(new THREE.Vector3()).toArray()).translate(x, y, z)));
    } else {
      const faces = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(new Float32Array(unpack(exhibit.faces)), 3));
      this.group.add(...xRayed(faces, 0xff0808, 0.45), outlineOf(faces));
    }
    this.top = new THREE.Box3().setFromObject(this.group).max.y;
    const places = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute((exhibit.places ?? []).flat(), 3));
    const dots = new THREE.PointsMaterial({ color: 0xffd000, size: 9, sizeAttenuation: false, transparent: true, depthTest: false });
    if (exhibit.places) this.group.add(new THREE.Points(places, dots));

    const numbers = new Float32Array(unpack(exhibit.route));
    const points = Array.from({ length: numbers.length / 3 }, (_, i) => new THREE.Vector3().fromArray(numbers, 3 * i).add(new THREE.Vector3(0, 0.1, 0)));
    /** @type {import("three").CurvePath<Vector>} */
    this.route = new THREE.CurvePath();
    points.slice(1).forEach((point, i) => point.equals(points[i]) || this.route.add(new THREE.LineCurve3(points[i], point)));
    this.hasRoute = this.route.curves.length > 0;
    this.runner = new THREE.Group();
    if (!this.hasRoute) return;
    const steps = Math.min(2000, Math.ceil(this.route.getLength() / 0.1));
    this.runner.add(...xRayed(new THREE.SphereBufferGeometry(0.18, 16, 12), 0xffffff, 1));
    this.group.add(this.runner, ...xRayed(new THREE.TubeBufferGeometry(this.route, steps, 0.035, 6), 0xff3800, 1));
  }

  /** At a run, or faster along a long route. */
  seconds() {
    return Math.min(12, Math.max(1, this.route.getLength() / 4));
  }

  /** @param {number} share Of the route, from its start. */
  along(share) {
    return this.route.getPoint(Math.max(0, Math.min(0.9999, share)));
  }

  dispose() {
    this.group.traverse((thing) => {
      if (!(thing instanceof THREE.Mesh || thing instanceof THREE.LineSegments || thing instanceof THREE.Points)) return;
      for (const item of [thing.geometry, thing.material].flat()) item.dispose();
    });
  }
}
