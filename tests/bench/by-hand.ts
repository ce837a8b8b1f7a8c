// What a careful programmer writes, who trusts the caller and so checks nothing.

export interface Plain {
  position: [number, number, number];
  range: number;
  direction: [number, number, number];
  kind: number;
  color: [number, number, number];
  intensity: number;
  cone: [number, number];
}

interface Common {
  color: [number, number, number];
  intensity: number;
}

interface Placed {
  position: [number, number, number];
  range: number;
}

interface Aimed {
  direction: [number, number, number];
}

export type Light =
  | ({ kind: "Directional" } & Common & Aimed)
  | ({ kind: "Point" } & Common & Placed)
  | ({ kind: "Spot"; innerConeAngle: number; outerConeAngle: number } & Common & Placed & Aimed);

export function packPlain(lights: Plain[], floats: Float32Array, words: Uint32Array): void {
  for (let index = 0; index < lights.length; index++) {
    const { position, range, direction, kind, color, intensity, cone } = lights[index] as Plain;
    const at = 16 * index;
    floats[at] = position[0];
    floats[at + 1] = position[1];
    floats[at + 2] = position[2];
    floats[at + 3] = range;
    floats[at + 4] = direction[0];
    floats[at + 5] = direction[1];
    floats[at + 6] = direction[2];
    words[at + 7] = kind;
    floats[at + 8] = color[0];
    floats[at + 9] = color[1];
    floats[at + 10] = color[2];
    floats[at + 11] = intensity;
    floats[at + 12] = cone[0];
    floats[at + 13] = cone[1];
    words[at + 14] = 0;
    words[at + 15] = 0;
  }
}

const { fround } = Math;

/** It rounds each step, or its bytes would not be those of the other hosts. */
export function packLights(lights: Light[], floats: Float32Array, words: Uint32Array): void {
  words.fill(0, 1, 4)[0] = lights.length;
  for (let index = 0; index < lights.length; index++) {
    const light = lights[index] as Light;
    const { color } = light;
    const at = 4 + 16 * index;
    floats[at + 8] = color[0];
    floats[at + 9] = color[1];
    floats[at + 10] = color[2];
    floats[at + 11] = light.intensity;
    words[at + 12] = words[at + 13] = words[at + 14] = words[at + 15] = 0;
    if (light.kind === "Directional") {
      words[at] = words[at + 1] = words[at + 2] = words[at + 3] = words[at + 7] = 0;
    } else {
      const { position, range } = light;
      floats[at] = position[0];
      floats[at + 1] = position[1];
      floats[at + 2] = position[2];
      floats[at + 3] = range === Infinity ? 0 : range;
    }
    if (light.kind === "Point") {
      words[at + 4] = words[at + 5] = words[at + 6] = 0;
      words[at + 7] = 1;
      continue;
    }
    const { direction } = light;
    const x = fround(direction[0]);
    const y = fround(direction[1]);
    const z = fround(direction[2]);
    const squared = fround(fround(fround(x * x) + fround(y * y)) + fround(z * z));
    const inverse = squared > 0 ? fround(1 / fround(Math.sqrt(squared))) : 0;
    floats[at + 4] = x * inverse;
    floats[at + 5] = y * inverse;
    floats[at + 6] = z * inverse;
    if (light.kind === "Spot") {
      const edge = fround(Math.cos(fround(light.outerConeAngle)));
      const width = fround(fround(Math.cos(fround(light.innerConeAngle))) - edge);
      const scale = fround(1 / Math.max(width, fround(0.001)));
      words[at + 7] = 2;
      floats[at + 12] = scale;
      floats[at + 13] = -edge * scale;
    }
  }
}
