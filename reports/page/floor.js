// The floor that a player can stand on: what it looks like, and where it is.
/* exported Floor */

class Floor {
  /** @param {Model["floor"]} floor */
  constructor({ patches, eye, climb }) {
    const numbers = new Float32Array(unpack(patches));
    this.patches = Array.from({ length: numbers.length / 6 }, (_, i) => numbers.subarray(6 * i, 6 * i + 6));
    this.eye = eye;
    this.climb = climb;
  }

  mesh() {
    const lift = 0.06;
    const tints = [[0.05, 0.3, 0.9], [0.1, 0.7, 0.15], [0.95, 0.2, 0.35]];
    const corners = this.patches.flatMap(([x0, z0, x1, z1, y]) =>
      [[x0, z0], [x0, z1], [x1, z1], [x0, z0], [x1, z1], [x1, z0]].flatMap(([x, z]) => [x, y + lift, z]),
    );
    const colours = this.patches.flatMap((patch) => Array(6).fill(tints[patch[5]]).flat());
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(corners, 3))
      .setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
    return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: THREE.VertexColors }));
  }

  /** The highest floor that feet at this point could step or drop on to; -Infinity if there is none.
   * @param {Vector} feet */
  under({ x, y, z }) {
    let highest = -Infinity;
    for (const patch of this.patches) {
      if (patch[0] <= x && x <= patch[2] && patch[1] <= z && z <= patch[3] && patch[4] <= y + this.climb + 0.1)
        highest = Math.max(highest, patch[4]);
    }
    return highest;
  }

  /** @param {Vector} point */
  nearest(point) {
    const best = point.clone();
    let least = Infinity;
    for (const [x0, z0, x1, z1, y] of this.patches) {
      const own = point.clone().clamp(new THREE.Vector3(x0 + 0.01, y, z0 + 0.01), new THREE.Vector3(x1 - 0.01, y, z1 - 0.01));
      if (own.distanceTo(point) < least) least = best.copy(own).distanceTo(point);
    }
    return best;
  }
}
