// What callers do, with types and without. Each export is a test.
import { mat3 as glMat3 } from "gl-matrix";
import { mat3 } from "wgpu-matrix";
import * as schema from "../generated/uses.ts";

const { packScene, packSceneInto, unpackScene, Scene } = schema;

function same(found: unknown, wanted: unknown): void {
  const print = (value: unknown): string =>
    JSON.stringify(value, (_, own) => (typeof own === "bigint" ? `${own}n` : own));
  if (print(found) !== print(wanted)) throw new Error(`${print(found)} is not ${print(wanted)}`);
}

function refuses(action: () => unknown, start: string): void {
  try {
    action();
  } catch (error) {
    if (error instanceof schema.PackError && error.message.startsWith(start)) return;
    throw new Error(`${error} is not a PackError that starts with ${start}`);
  }
  throw new Error(`nothing was thrown for ${start}`);
}

export function aMat3HasNineNumbersOrTwelveOrThreeColumns(): void {
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9] as const;
  const columns = [0, 3, 6].map((start) => numbers.slice(start, start + 3));
  same([glMat3.create().length, mat3.create().length], [9, 12]);
  for (const normal of [glMat3.fromValues(...numbers), mat3.create(...numbers), columns]) {
    const floats = new Float32Array(packScene({ normal }).buffer, Scene.NORMAL_OFFSET, 12);
    same([...floats], [1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]);
  }
}

export function aBadValueIsNamed(): void {
  const bad = {
    normal: [new Float32Array(16), [1, 2, 3], "123456789", null, new Array(9)],
    id: [-1, 2n ** 64n, 0.5, 2 ** 53, "1"],
    mode: ["Hard", 1, "constructor", null],
    layers: ["Middle", ["Near", "toString"], 2 ** 32, 0.5],
    shift: [2 ** 31, 1.5, NaN, "1", 1n],
    isOn: [1, "true"],
    cascades: [[], 3, null, new Float32Array(2)],
    lights: [{ kind: "Sun" }, null, "Sun", new Set(), { length: -1 }, { length: 2 ** 40 }],
  };
  for (const [field, values] of Object.entries(bad)) {
    for (const value of values) refuses(() => packScene({ [field]: value }), `Scene.${field}: `);
  }
  for (const values of [undefined, null, [], 1, new Map(), Promise.resolve({})])
    refuses(() => packScene(values as never), "Scene: ");
}

export function aBadLightIsNamedWithItsPosition(): void {
  const second = (light: unknown) => () => packScene({ lights: [{ kind: "Sun" }, light as never] });
  for (const color of [[1, 1], [1, 1, 1, 1], [1, "1", 1], "rgb", 1, null, { x: 1, y: 1, z: 1 }]) {
    refuses(second({ kind: "Sun", color }), "Scene.lights[1]: Light.color: expected 3 numbers");
  }
  refuses(
    second({ kind: "Spot" }),
    'Scene.lights[1]: Light.kind: expected one of Point, Sun, found "Spot"',
  );
  for (const light of [{}, null, undefined, 7, "Sun"])
    refuses(second(light), "Scene.lights[1]: Light");
  refuses(second({ kind: "Point", shadow: -1 }), "Scene.lights[1]: Light.shadow: ");
  refuses(() => packScene({ key: { kind: "Probe" } }), "Light.kind: ");
  refuses(() => packScene({ key: { color: [1, 0, 0] } as never }), "Packed: expected only a, b");
  refuses(
    () => schema.validateLight({ kind: "Point", range: 0 }),
    "Light: a Point needs range > 0",
  );
  schema.validateLight({ kind: "Point" });
}

export function aLongListIsCheckedAsAShortOneIs(): void {
  const second = (marker: unknown) => () => schema.packMany({ markers: [{}, marker as never] });
  for (const marker of [null, undefined, 1, []])
    refuses(second(marker), "Many.markers[1]: Marker: ");
  for (const position of [null, [1, 2], [1, 2, null]])
    refuses(second({ position }), "Many.markers[1]: Marker.position: ");
  refuses(second({ cascades: null }), "Many.markers[1]: Marker.cascades: ");
  refuses(() => schema.packMany({ lights: [null as never] }), "Many.lights[0]: Light: ");
  const lights = [{ kind: "Probe" }, { kind: "Point", range: 4 }, { kind: "Sun" }] as const;
  const [short, long] = [packScene({ lights }), schema.packMany({ lights })];
  same([...long.subarray(0, 64)], [...short.subarray(Scene.LIGHTS_OFFSET)]);
  same([...schema.packMany(schema.unpackMany(long))], [...long]);
}

export function aBadDestinationIsRefusedAndLeftAlone(): void {
  const whole = new Uint8Array(Scene.SIZE + 8).fill(7);
  for (const out of [whole.subarray(9), whole.subarray(2), [], undefined, { byteLength: 999 }]) {
    refuses(() => packSceneInto({}, out as never), "out of Scene: ");
  }
  same(new Set(whole).size, 1);
  refuses(() => unpackScene(whole.subarray(0, 16)), "bytes of Scene: ");
  for (const index of [-1, 2, 0.5]) {
    refuses(() => schema.updateLightsInScene(index, { kind: "Sun" }, whole), "Scene.lights: ");
  }
  same(packSceneInto({}, new Float32Array(new SharedArrayBuffer(1024), 64)).size, Scene.SIZE);
}

export function bytesThatAreNoValueAreRefused(): void {
  const changed = (offset: number, word: number) => () => {
    const bytes = packScene({ lights: [{ kind: "Sun" }] });
    new DataView(bytes.buffer).setUint32(offset, word, true);
    return unpackScene(bytes);
  };
  refuses(changed(Scene.MODE_OFFSET, 2), "Scene.mode: ");
  refuses(changed(Scene.COUNT_OFFSET, 3), "Scene.lights: ");
  refuses(changed(Scene.LIGHTS_OFFSET + schema.Packed.B_OFFSET, 0x3fc00000), "the tag of Packed: ");
}

export function reportsCountWhatWasStoredAndDropped(): void {
  const lights = [{ kind: "Probe" }, { kind: "Sun" }, { kind: "Point" }] as const;
  const out = new ArrayBuffer(Scene.SIZE);
  for (const splits of [[1, 2, 3, 4, 5], [1]]) {
    same(packSceneInto({ lights, cascades: { splits } }, out), {
      size: Scene.SIZE,
      lights: { stored: 2, dropped: 0 },
      droppedInStructs: Math.max(splits.length - 2, 0),
    });
  }
  same(schema.entriesOfLightsInScene([...lights, ...lights]), [null, 0, 1, null, null, null]);
  refuses(
    () => packSceneInto({ lights: [...lights, ...lights] }, out),
    "Scene.lights: there is room for 2",
  );
  same(unpackScene(out).count, 2);
}

export function anIndexSurvivesInAFloatThatItMakesANan(): void {
  for (const shadow of [0xffffffff, 0x7f800001, 0xff800123, 5]) {
    const bytes = schema.encodePacked({ kind: "Point", shadow }) as Uint8Array;
    const scene = new DataView(
      packScene({ key: bytes, lights: [{ kind: "Point", shadow }] }).buffer,
    );
    for (const start of [Scene.KEY_OFFSET, Scene.LIGHTS_OFFSET]) {
      same(scene.getUint32(start + schema.Packed.B_OFFSET + 4, true), shadow);
    }
  }
}

export function oneFormOfALightIsNotTakenForAnother(): void {
  const light = { kind: "Point", range: 5 } as const;
  const bytes = schema.encodePacked(light) as Uint8Array;
  const decoded = schema.decodePacked(bytes);
  same([light, bytes, decoded].map(schema.repeated), [5, 5, 5]);
  refuses(() => schema.reach(decoded as never), "reach(light): ");
  refuses(() => schema.repeated(packScene({})), "repeated(light): expected 32 bytes");
  refuses(
    () => packScene({ lights: [{ ...light, slots: {} } as never] }),
    "Scene.lights[0]: Packed: ",
  );
  refuses(() => schema.validateLight({ kind: "Sun", color: [1] }), "Light.color: ");
}

export function namesAndCodesGiveTheSameBytes(): void {
  const { Layers, Mode } = schema;
  const named = packScene({ mode: "Soft", layers: ["Near", "Far"], id: 5n });
  same([...packScene({ mode: Mode.Soft, layers: Layers.Near | Layers.Far, id: 5 })], [...named]);
  const { mode, layers, id } = unpackScene(named);
  same([mode, layers, id], ["Soft", ["Near", "Far"], 5n]);
}

export function anEnginesOwnObjectsAreTaken(): void {
  class Lamp {
    readonly kind = "Point";
    readonly name = "porch";
    get color(): Float64Array {
      return Float64Array.of(0.5, 0.25, 2);
    }
  }
  same(unpackScene(packScene({ lights: [new Lamp()] })).lights, [
    { kind: "Point", slots: { color: [0.5, 0.25, 2], range: 1, shadow: 0 } },
  ]);
}

export function integersWrapAndConversionsSaturate(): void {
  const wrapped = (value: bigint): number => Number(BigInt.asIntN(32, value));
  same(schema.mixed(0xfffffffe, 0x7ffffffd), [
    wrapped(0xfffffffen * 0x9e3779b9n),
    wrapped(0x7ffffffdn * 0x7ffffffen),
  ]);
  const least = -(2n ** 63n);
  same(schema.wide(2n ** 64n - 1n, least, 1e30), [1n - 2n ** 40n, least, least >> 3n, -least - 1n]);
  refuses(() => schema.mixed(-1, 0), "mixed(a): ");
}
