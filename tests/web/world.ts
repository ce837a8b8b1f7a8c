import { mat4 } from "wgpu-matrix";
import type { Light, Scene } from "../generated/scene.ts";

export const EYE = [4.5, 4, 7];

export const BOXES = [
  { center: [0, -0.1, 0], size: [10, 0.2, 7], albedo: [0.8, 0.8, 0.8] },
  { center: [-2.2, 0.75, -0.5], size: [1.5, 1.5, 1.5], albedo: [0.9, 0.9, 0.9] },
  { center: [0.4, 1.25, -1.8], size: [1, 2.5, 1], albedo: [0.9, 0.7, 0.4] },
  { center: [2.6, 0.4, 0.2], size: [1.4, 0.8, 2], albedo: [0.5, 0.7, 0.9] },
];

export function lightsAt(seconds: number): Light[] {
  const circling = (turns: number): number[] => {
    const angle = seconds / 2 + 2 * Math.PI * turns;
    return [3.9 * Math.cos(angle), 1.2, 2.4 * Math.sin(angle)];
  };
  return [
    { kind: "Directional", direction: [-1, -2, -0.5], intensity: 0.06 },
    { kind: "Point", position: circling(0.1), color: [1, 0.2, 0.1], intensity: 3, range: 5 },
    { kind: "Point", position: circling(0.4), color: [0.1, 1, 0.3], intensity: 3, range: 5 },
    { kind: "Point", position: circling(0.8), color: [0.2, 0.3, 1], intensity: 4 },
    {
      kind: "Spot",
      position: [0, 4, 1.5],
      direction: [0, -1, -0.1],
      intensity: 25,
      innerConeAngle: 0.2,
      outerConeAngle: 0.35,
    },
  ];
}

/** The depth is WebGPU's, from 0 to 1, which WebGL's range includes. */
export function viewProjection(aspect: number): Float32Array {
  const view = mat4.lookAt(EYE, [0, 0, 0], [0, 1, 0]);
  return mat4.multiply(mat4.perspective(0.75, aspect, 1, 30), view);
}

export function sceneAt(seconds: number, aspect: number): Scene {
  return { viewProjection: viewProjection(aspect), lights: lightsAt(seconds), boxes: BOXES };
}

/** Draws the packed `Scene`, which has this many boxes. */
export type Draw = (bytes: ArrayBuffer, boxes: number) => void;
