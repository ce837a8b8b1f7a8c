// The sample's picture, from rays and the generated falloff on the CPU.
import { mat4, vec3 } from "wgpu-matrix";
import {
  displayed,
  encodePunctualLight,
  packScene,
  punctual_irradiance,
  unpackScene,
} from "../generated/scene.ts";
import { BOXES, EYE, lightsAt, viewProjection } from "../web/world.ts";

interface Hit {
  distance: number;
  box: (typeof BOXES)[number];
  axis: number;
}

/** Rasterisers snap corners to a sixteenth of a pixel or less, which moves an edge this far. */
const EDGE = 0.07;

function nearest(ray: Float32Array): Hit | undefined {
  const hits = BOXES.flatMap((box) => {
    const slabs = [0, 1, 2].map((axis) => {
      const [center, half] = [Number(box.center[axis]), Number(box.size[axis]) / 2];
      const ends = [center - half, center + half];
      return ends.map((end) => (end - Number(EYE[axis])) / Number(ray[axis]));
    });
    const entries = slabs.map((slab) => Math.min(...slab));
    const distance = Math.max(...entries);
    const isHit = slabs.every((slab) => distance <= Math.max(...slab));
    return isHit ? [{ distance, box, axis: entries.indexOf(distance) }] : [];
  });
  return hits.sort((a, b) => a.distance - b.distance)[0];
}

/** Each pixel's red, green and blue, row by row; `null` where an edge passes through its centre. */
export function picture(width: number, height: number, seconds: number): (number[] | null)[] {
  const toWorld = mat4.inverse(viewProjection(width / height));
  const rayAt = (x: number, y: number): Float32Array =>
    vec3.sub(vec3.transformMat4([(2 * x) / width - 1, 1 - (2 * y) / height, 0.9], toWorld), EYE);
  const lights = lightsAt(seconds).map((light) => encodePunctualLight(light));
  const { ambient } = unpackScene(packScene({}));

  return Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [(index % width) + 0.5, Math.floor(index / width) + 0.5];
    const [ray, hit] = [rayAt(x, y), nearest(rayAt(x, y))];
    const around = [-EDGE, EDGE].flatMap((dx) => [
      rayAt(x + dx, y - EDGE),
      rayAt(x + dx, y + EDGE),
    ]);
    const isSameFace = (other?: Hit): boolean =>
      other?.box === hit?.box && other?.axis === hit?.axis;
    if (!around.map(nearest).every(isSameFace)) return null;
    if (!hit) return [0, 0, 0];
    const position = vec3.addScaled(EYE, ray, hit.distance);
    const normal = [0, 1, 2].map((axis) => (axis === hit.axis ? -Math.sign(Number(ray[axis])) : 0));
    const irradiance = vec3.clone(ambient);
    for (const light of lights) {
      vec3.add(irradiance, punctual_irradiance(light, position, normal), irradiance);
    }
    return displayed(hit.box.albedo, irradiance).map((channel) => 255 * channel);
  });
}
