// What the page's scripts share. They are joined into one, in the order of meson.build.

declare const THREE: typeof import("three") & {
  OrbitControls: typeof import("three/examples/jsm/controls/OrbitControls").OrbitControls;
};
type Vector = import("three").Vector3;
type Thing = import("three").Object3D;
type Material = import("three").Material;
type Lens = import("three").PerspectiveCamera;

type Triple = [number, number, number];
/** Little-endian numbers, in base64. */
type Packed = string;

/** A level as harness/pipeline/model.cpp writes it, in metres with Y up. */
interface Model {
  batches: Batch[];
  materials: Record<number, Look>;
  /** WebP, in base64. */
  textures: string[];
  /** Six floats a patch: least X and Z, most X and Z, Y, and 0 on foot, 1 by jumping or 2 cut off. */
  floor: { patches: Packed; eye: number; climb: number };
  findings: Record<string, Exhibit>;
  start?: Triple;
  /** The matrix that gives the file's own coordinates, by columns. */
  toFile: number[];
}

interface Batch {
  /** -1 if it is not drawn. */
  material: number;
  solid: boolean;
  era: "both" | "now" | "earlier";
  positions: Packed;
  uvs: Packed;
  colours: Packed;
  indices: Packed;
}

interface Look {
  colour: Triple;
  glow: Triple;
  opacity: number;
  blended: boolean;
  cutoff: number;
  twoSided: boolean;
  texture: number;
  /** For U and V: 0 repeats, 1 clamps and 2 mirrors. */
  wrap: [number, number];
}

interface Exhibit {
  position: Triple;
  eye?: Triple;
  faces: Packed;
  frame?: [Triple, Triple];
  route: Packed;
  places?: Triple[];
}

interface Window {
  snagModel(model: Model): void;
}
