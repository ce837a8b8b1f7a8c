// Times the generated TypeScript beside a hand-written loop and TypeGPU, and prints a table.
import { d, writeToArrayBuffer } from "typegpu";
import { LightStorage, packLightStorageInto } from "../../generated/gltf.ts";
import { PlainList, packPlainListInto } from "../generated/entries.ts";
import { type Light, type Plain, packLights, packPlain } from "./by-hand.ts";

type Packer = () => unknown;

const ROUNDS = 201;
/** Each timing covers at least this many lights, so that the clock's grain does not show. */
const LIGHTS_TIMED = 50_000;

const { random } = Math;
const vector = (): [number, number, number] => [random(), random(), random()];

function plainLight(index: number): Plain {
  const [position, direction, color, kind] = [vector(), vector(), vector(), index % 3];
  const [range, intensity] = [random(), random()];
  return { position, range, direction, kind, color, intensity, cone: [random(), random()] };
}

function gltfLight(): Light {
  const [position, direction, color] = [vector(), vector(), vector()];
  const [range, intensity, share] = [random(), random(), random()];
  if (share < 0.1) return { kind: "Directional", color, intensity, direction };
  if (share < 0.6) return { kind: "Point", color, intensity, position, range };
  const [innerConeAngle, outerConeAngle] = [random() / 2, 0.5 + random()];
  return {
    kind: "Spot",
    color,
    intensity,
    position,
    direction,
    range,
    innerConeAngle,
    outerConeAngle,
  };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** The microseconds that each packer takes, round by round. They take turns in a shuffled order. */
function times(packers: Packer[], lights: number): number[][] {
  const repeats = Math.ceil(LIGHTS_TIMED / lights);
  const entrants = packers.map((pack) => ({ pack, times: [] as number[], turn: 0 }));
  for (let round = -20; round < ROUNDS; round++) {
    for (const entrant of entrants) entrant.turn = random();
    for (const { pack, times } of entrants.toSorted((a, b) => a.turn - b.turn)) {
      const start = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) pack();
      if (round >= 0) times.push((1000 * (performance.now() - start)) / repeats);
    }
  }
  return entrants.map((entrant) => entrant.times);
}

/** The median passes over the runs in which the collector ran. */
function garbage(pack: Packer): number {
  const growths = Array.from({ length: 21 }, () => {
    const before = process.memoryUsage().heapUsed;
    pack();
    return process.memoryUsage().heapUsed - before;
  });
  return median(growths);
}

/** The first of the `packers` is the hand-written one, and the second the generated one. */
function row(
  what: string,
  lights: number,
  out: ArrayBuffer,
  packers: [Packer, Packer, ...Packer[]],
): void {
  const outputs = packers.map((pack) => {
    new Uint8Array(out).fill(0);
    pack();
    return Buffer.from(out.slice(0));
  });
  if (!outputs.every((bytes) => outputs[0]?.equals(bytes))) throw new Error(`${what} differ`);
  const [byHand = [], ...others] = times(packers, lights);
  const [generated, typeGpu = ""] = others.map((own) =>
    median(own.map((time, round) => time / Number(byHand[round]))).toFixed(2),
  );
  const cells = [`${lights.toLocaleString("en")} ${what}`, `${median(byHand).toFixed(0)} µs`];
  console.log(`| ${[...cells, generated, typeGpu, garbage(packers[1])].join(" | ")} |`);
}

// One literal would share its hidden class with the lights, and V8 would then box their numbers.
const TypeGpuPlain = d.struct({
  ...{ position: d.vec3f, range: d.f32, direction: d.vec3f, kind: d.u32 },
  ...{ color: d.vec3f, intensity: d.f32, cone: d.vec2f },
});

console.log(`Node.js ${process.version}\n`);
console.log("| Lights | By hand takes | Generated | TypeGPU | Bytes of garbage for a call |");
console.log("|-|-|-|-|-|");
for (const count of [1024, 100_000]) {
  const entries = Array.from({ length: count }, (_, index) => plainLight(index));
  const out = new ArrayBuffer(PlainList.sizeFor(count));
  const [floats, words] = [new Float32Array(out), new Uint32Array(out)];
  const list = d.arrayOf(TypeGpuPlain, count);
  row("structs of 64 bytes", count, out, [
    () => packPlain(entries, floats, words),
    () => packPlainListInto({ entries }, out),
    () => writeToArrayBuffer(out, list, entries),
  ]);
}
for (const count of [1024, 100_000]) {
  const lights = Array.from({ length: count }, gltfLight);
  const out = new ArrayBuffer(LightStorage.sizeFor(count));
  const [floats, words] = [new Float32Array(out), new Uint32Array(out)];
  row("glTF lights of mixed kinds", count, out, [
    () => packLights(lights, floats, words),
    () => packLightStorageInto({ lights }, out),
  ]);
}
