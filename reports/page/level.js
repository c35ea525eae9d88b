// A model as meshes, and the layers that they make.
/* exported LevelMeshes */

/** @param {Batch} batch */
function geometryOf(batch) {
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(new THREE.BufferAttribute(new Uint16Array(unpack(batch.indices)), 1));
  geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(unpack(batch.positions)), 3));
  if (batch.uvs) geometry.setAttribute("uv", new THREE.BufferAttribute(new Float32Array(unpack(batch.uvs)), 2));
  if (batch.colours) geometry.setAttribute("color", new THREE.BufferAttribute(new Uint8Array(unpack(batch.colours)), 3, true));
  return geometry;
}

/** @param {import("three").MeshPhongMaterialParameters} look */
const matte = (look) => new THREE.MeshPhongMaterial({ flatShading: true, specular: 0, ...look });

class LevelMeshes {
  /** @param {Model} model @param {Floor} floor @param {() => void} redraw For when a texture is ready. */
  constructor(model, floor, redraw) {
    this.model = model;
    this.redraw = redraw;
    /** @type {Map<string, import("three").Texture>} */
    this.textures = new Map();
    this.plain = {
      grey: matte({ color: 0x808890 }),
      solid: matte({ color: 0x6a8fb5 }),
      unseen: matte({ color: 0x9a5fd0, side: THREE.DoubleSide }),
      now: matte({ color: 0xff5a00, emissive: 0x401000 }),
      earlier: matte({ color: 0x00b8d8, emissive: 0x002030 }),
      ghost: matte({ color: 0x00b8d8, emissive: 0x002030, transparent: true, opacity: 0.45, depthWrite: false }),
    };
    this.pieces = model.batches.map((batch) => ({
      batch,
      own: batch.material < 0 ? undefined : this.materialOf(batch),
      mesh: new THREE.Mesh(geometryOf(batch)),
    }));
    this.group = new THREE.Group();
    this.bounds = new THREE.Box3();
    for (const { mesh, own } of this.pieces) {
      this.group.add(mesh);
      if (own) this.bounds.expandByObject(mesh);
    }
    this.floor = floor;
    /** @type {import("three").Mesh | undefined} */
    this.floorMesh = undefined;
  }

  /** @param {Look} look */
  textureOf({ texture, wrap }) {
    const key = `${texture} ${wrap}`;
    if (!this.textures.has(key)) {
      const [wrapS, wrapT] = wrap.map((way) => [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping][way]);
      const map = new THREE.TextureLoader().load(`data:image/webp;base64,${this.model.textures[texture]}`, this.redraw);
      this.textures.set(key, Object.assign(map, { wrapS, wrapT, flipY: false, encoding: THREE.sRGBEncoding }));
    }
    return this.textures.get(key);
  }

  /** @param {Batch} batch */
  materialOf(batch) {
    const look = this.model.materials[batch.material];
    return matte({
      color: new THREE.Color(...look.colour),
      emissive: new THREE.Color(...look.glow),
      map: look.texture < 0 ? null : this.textureOf(look),
      vertexColors: batch.colours ? THREE.VertexColors : THREE.NoColors,
      transparent: look.blended,
      opacity: look.opacity,
      alphaTest: look.cutoff,
      side: look.twoSided ? THREE.DoubleSide : THREE.FrontSide,
    });
  }

  /** None where the layer leaves the batch out.
   * @param {string} layer @param {Batch} batch @param {Material | undefined} own */
  materialIn(layer, { era, solid }, own) {
    const plain = this.plain;
    if (layer === "changes") return own && { both: own, now: plain.now, earlier: plain.ghost }[era];
    if (layer === "earlier") return own && { both: own, now: undefined, earlier: plain.earlier }[era];
    if (era === "earlier") return undefined;
    if (layer === "collision") return solid ? plain[own ? "solid" : "unseen"] : undefined;
    return own && (layer === "floor" ? plain.grey : own);
  }

  /** @param {string} layer */
  show(layer) {
    for (const { batch, own, mesh } of this.pieces) {
      const material = this.materialIn(layer, batch, own);
      mesh.visible = material !== undefined;
      if (material) mesh.material = material;
    }
    if (layer === "floor" && !this.floorMesh) this.group.add((this.floorMesh = this.floor.mesh()));
    if (this.floorMesh) this.floorMesh.visible = layer === "floor";
  }

  dispose() {
    const held = this.pieces.flatMap(({ mesh, own }) => [mesh.geometry, own]);
    for (const item of [...held, ...this.textures.values(), ...Object.values(this.plain), this.floorMesh?.geometry]) item?.dispose();
  }
}
