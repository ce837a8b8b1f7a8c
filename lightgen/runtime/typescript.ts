// The fixed helpers of the generated TypeScript. A module gets a copy of those that it mentions.
//
// Each is one paragraph, and no local has the name of another. They are all exported here so that
// this file passes the linter; `emit/host/typescript/runtime.rs` says which of them stay public.

/** A buffer, or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** A matrix's numbers, column after column, or else its columns. */
export type Matrix = ArrayLike<number> | ArrayLike<ArrayLike<number>>;

/** Why packing or unpacking failed. The message starts with the field at fault. */
export class PackError extends Error {
  override name = "PackError";
}

/** What became of the entries given for a list. */
export interface ListReport {
  /** The entries that the list now holds, a `when_empty` light included. */
  stored: number;
  /** The entries at the end that it had no room for. Skipped kinds are not counted. */
  dropped: number;
}

/** The bytes to upload after an update, counted from the start of the packed buffer. */
export interface ByteRange {
  offset: number;
  size: number;
}

/** The part of a `WebGL2RenderingContext` that sets loose uniforms. */
export interface UniformContext<Program, Location> {
  getUniformLocation(program: Program, name: string): Location | null;
  uniform1fv(location: Location, data: Float32Array, start: number, length: number): void;
  uniform2fv: this["uniform1fv"];
  uniform3fv: this["uniform1fv"];
  uniform4fv: this["uniform1fv"];
  uniform1iv(location: Location, data: Int32Array, start: number, length: number): void;
  uniform2iv: this["uniform1iv"];
  uniform3iv: this["uniform1iv"];
  uniform4iv: this["uniform1iv"];
  uniform1uiv(location: Location, data: Uint32Array, start: number, length: number): void;
  uniform2uiv: this["uniform1uiv"];
  uniform3uiv: this["uniform1uiv"];
  uniform4uiv: this["uniform1uiv"];
  uniformMatrix2fv(
    location: Location,
    transpose: boolean,
    data: Float32Array,
    start: number,
    length: number,
  ): void;
  uniformMatrix3fv: this["uniformMatrix2fv"];
  uniformMatrix4fv: this["uniformMatrix2fv"];
  uniformMatrix2x3fv: this["uniformMatrix2fv"];
  uniformMatrix2x4fv: this["uniformMatrix2fv"];
  uniformMatrix3x2fv: this["uniformMatrix2fv"];
  uniformMatrix3x4fv: this["uniformMatrix2fv"];
  uniformMatrix4x2fv: this["uniformMatrix2fv"];
  uniformMatrix4x3fv: this["uniformMatrix2fv"];
}

/** Views of one whole buffer. */
export interface Memory {
  bytes: Uint8Array;
  view: DataView;
  floats: Float32Array;
  ints: Int32Array;
  words: Uint32Array;
  /** The entries that lists inside structs have dropped. */
  dropped: number;
}

export const memories = /* @__PURE__ */ new WeakMap<ArrayBufferLike, Memory>();

/** The views are kept, so that packing into the same buffer again makes no new ones. */
export function memoryOf(source: Bytes): Memory {
  const buffer = ArrayBuffer.isView(source) ? source.buffer : source;
  let memory = memories.get(buffer);
  if (memory?.bytes.length !== buffer.byteLength) {
    memory = viewsOf(buffer);
    memories.set(buffer, memory);
  }
  return memory;
}

export function viewsOf(buffer: ArrayBufferLike): Memory {
  const length = Math.floor(buffer.byteLength / 4);
  return {
    bytes: new Uint8Array(buffer, 0, buffer.byteLength),
    view: new DataView(buffer),
    floats: new Float32Array(buffer, 0, length),
    ints: new Int32Array(buffer, 0, length),
    words: new Uint32Array(buffer, 0, length),
    dropped: 0,
  };
}

export let lastScratch: Memory | undefined;

/** Where a flattened struct is whole, on its way to or from the places of its fields. */
export function scratch(size: number): Memory {
  if (!lastScratch || lastScratch.bytes.length < size) {
    lastScratch = viewsOf(new ArrayBuffer(size));
  }
  return lastScratch;
}

/** Where `source` starts in its buffer. */
export function startOf(source: Bytes, needed: number, field: string): number {
  if (!isBytes(source)) throw expected(field, "a buffer or a view", source);
  const at = ArrayBuffer.isView(source) ? source.byteOffset : 0;
  const size = source.byteLength;
  if (size < needed) throw expected(field, `${needed} bytes`, size);
  if (at % 4 !== 0) throw expected(field, "a byteOffset that is a multiple of 4", at);
  if (at + size > 2 ** 32) throw expected(field, "under 4 GiB", at + size);
  return at;
}

/** The same bytes, copied if they do not start at a word. */
export function aligned(source: Bytes): Bytes {
  if (!ArrayBuffer.isView(source) || source.byteOffset % 4 === 0) return source;
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
}

export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || tagOf(value).endsWith("ArrayBuffer]");
}

/** Unlike `instanceof`, it knows the objects of other frames too. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}

export function expected(field: string, wanted: string, value: unknown): PackError {
  let found = describe(value);
  if (isList(value) && value.length <= 16) found = `[${Array.from(value, describe).join(", ")}]`;
  return new PackError(`${field}: expected ${wanted}, found ${found}`);
}

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (isList(value)) return `a list of ${value.length}`;
  return Object(value) === value ? tagOf(value) : String(value);
}

/** Says which entry of a list was at fault. */
export function within(field: string, index: number, error: unknown): unknown {
  return error instanceof PackError ? new PackError(`${field}[${index}]: ${error.message}`) : error;
}

/** The loop of a long list does not look for nulls. `store` does, and so can name the field. */
export function explained<T>(
  error: unknown,
  store: (value: T, memory: Memory, at: number) => void,
  value: T,
  memory: Memory,
  at: number,
): unknown {
  try {
    if (error instanceof TypeError) store(value, memory, at);
    return error;
  } catch (named) {
    return named;
  }
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  const length = typeof value === "object" && (value as ArrayLike<unknown>)?.length;
  return typeof length === "number" && length >>> 0 === length;
}

export function isRecord(value: unknown): boolean {
  return tagOf(value) === "[object Object]";
}

export function requireRecord(value: unknown, field: string): void {
  if (!isRecord(value)) throw expected(field, "an object", value);
}

/** A field that is named like something which every object inherits. */
export function own<T>(value: object, key: string): T | undefined {
  return Object.getOwnPropertyDescriptor(value, key)?.value;
}

export function hasSlots(value: unknown): boolean {
  return isRecord((value as { slots?: unknown } | undefined)?.slots);
}

/** Whether a packed struct is given as a light, and not by its own `fields`. */
export function isLight(value: unknown, fields: string[], hasEnumKind: boolean): boolean {
  const kind = (value as { kind?: unknown } | undefined)?.kind;
  if (hasSlots(value) || (typeof kind === "string" && !hasEnumKind)) return true;
  if (kind === undefined) return false;
  for (const key in value as object) {
    if (!fields.includes(key)) return true;
  }
  return false;
}

export function requireKeys(value: unknown, keys: string[], field: string): void {
  requireRecord(value, field);
  const other = Object.keys(value as object).find((key) => !keys.includes(key));
  if (other !== undefined) throw expected(field, `only ${keys.join(", ")}`, other);
}

export function requireNumbers(value: unknown, length: number, field: string): void {
  const lanes = isList(value) && value.length === length ? Array.from(value) : [null];
  if (lanes.some((lane) => typeof lane !== "number"))
    throw expected(field, `${length} numbers`, value);
}

export function sized(source: Bytes, size: number, field: string): Bytes {
  if (source.byteLength === size) return source;
  throw expected(field, `${size} bytes`, source.byteLength);
}

export function copyPacked(
  source: Bytes,
  to: Memory,
  at: number,
  size: number,
  field: string,
): void {
  const start = ArrayBuffer.isView(source) ? source.byteOffset : 0;
  to.bytes.set(memoryOf(sized(source, size, field)).bytes.subarray(start, start + size), at);
}

export function overflow(field: string, { stored, dropped }: ListReport): PackError {
  return new PackError(`${field}: there is room for ${stored} entries, not ${stored + dropped}`);
}

export function checkIndex(index: number, capacity: number, field: string): void {
  if (Number.isInteger(index) && index >= 0 && index < capacity) return;
  throw expected(field, `an index below ${capacity}`, index);
}

export function kindError(field: string, kinds: string, light: unknown): PackError {
  requireRecord(light, field);
  return expected(`${field}.kind`, kinds, (light as { kind?: unknown }).kind);
}

/** What is given for an option that a packing fills, as a scene. */
export function sceneOf<T>(given: unknown): readonly T[] {
  if (given === undefined || given === null) return [];
  return Array.isArray(given) ? given : [given as T];
}

export function repeated<T>(length: number, entry: T): T[] {
  return new Array<T>(length).fill(entry);
}

/** The numbers of a matrix by columns. A column of a 3 by 3 may have a fourth, as wgpu-matrix's do. */
export function matrix(
  value: Matrix,
  columns: number,
  rows: number,
  field: string,
): ArrayLike<number> {
  const size = columns * rows;
  let flat: ArrayLike<unknown> = isList(value) ? value : [];
  if (flat.length === columns) {
    flat = Array.from(flat).flatMap((column) =>
      isList(column) && column.length === rows ? Array.from(column) : [],
    );
  }
  let isValid = flat.length === size || (flat.length === 12 && size === 9);
  for (let index = 0; isValid && index < flat.length; index++) {
    isValid = typeof flat[index] === "number";
  }
  if (!isValid) throw expected(field, `${size === 9 ? "9 or 12" : size} numbers`, value);
  return flat as ArrayLike<number>;
}

export function wideInteger(value: unknown, isSigned: boolean, field: string): bigint {
  const whole = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  const wrap = isSigned ? BigInt.asIntN : BigInt.asUintN;
  if (typeof whole === "bigint" && wrap(64, whole) === whole) return whole;
  throw expected(field, `a bigint that fits ${isSigned ? "an i64" : "a u64"}`, value);
}

export function flagBits(flags: Record<string, number>, value: unknown, field: string): number {
  const bits = typeof value === "string" ? flags[value] : value;
  // JavaScript's `|` gives a negative number where bit 31 is set.
  if (typeof bits === "number" && (bits >>> 0 === bits || (bits | 0) === bits)) return bits >>> 0;
  if (!Array.isArray(value)) {
    throw expected(field, `bits, or names among ${Object.keys(flags).join(", ")}`, value);
  }
  let all = 0;
  for (let index = 0; index < value.length; index++) all |= flagBits(flags, value[index], field);
  return all >>> 0;
}

/** The names of the bits that are set, and then any other bits as a number. */
export function flagNames<Name extends string>(
  flags: Record<Name, number>,
  bits: number,
): (Name | number)[] {
  const names = (Object.keys(flags) as Name[]).filter((name) => (bits & flags[name]) !== 0);
  const unnamed = names.reduce((rest, name) => rest - flags[name], bits);
  return unnamed === 0 ? names : [...names, unnamed];
}

export function memberName<Name extends string>(
  members: Record<Name, number>,
  code: number,
  field: string,
): Name {
  const name = (Object.keys(members) as Name[]).find((key) => members[key] === code);
  if (name === undefined) throw expected(field, "the code of a member", code);
  return name;
}

export function collect<T>(length: number, entry: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => entry(index));
}

export function checkedCount(count: number, most: number, field: string): number {
  if (Number.isInteger(count) && count >= 0 && count <= most) return count;
  throw expected(field, `a count from 0 to ${most}`, count);
}

/** How many entries of an array there are up to its last byte that is not zero. */
export function usedEntries(memory: Memory, start: number, end: number, stride: number): number {
  let used = end;
  while (used > start && memory.bytes[used - 1] === 0) used--;
  return Math.ceil((used - start) / stride);
}

/** What `decode` reads, if writing that gives the same bytes again. */
export function exactly<T>(
  memory: Memory,
  at: number,
  size: number,
  decode: (from: Memory, start: number) => T,
  write: (value: T, to: Memory, start: number) => void,
): T | undefined {
  try {
    const [value, again] = [decode(memory, at), viewsOf(new ArrayBuffer(size))];
    write(value, again, 0);
    return again.bytes.every((byte, index) => byte === memory.bytes[at + index])
      ? value
      : undefined;
  } catch (error) {
    if (error instanceof PackError) return undefined;
    throw error;
  }
}

export const f32 = Math.fround;

export const punnedFloat = /* @__PURE__ */ new Float32Array(1);

export const punnedWord = /* @__PURE__ */ (() => new Uint32Array(punnedFloat.buffer))();

export function bitsOfFloat(x: number): number {
  punnedFloat[0] = x;
  return punnedWord[0] as number;
}

export function floatOfBits(bits: number): number {
  punnedWord[0] = bits;
  return punnedFloat[0] as number;
}

/** Rounds to the nearest `f16`, ties to even; what is too large becomes infinite. */
export function bitsOfHalf(bits: number): number {
  const magnitude = bits & 0x7fff_ffff;
  const sign = (bits >>> 16) & 0x8000;
  if (magnitude > 0x7f80_0000) return sign | 0x7e00;
  if (magnitude >= 0x4780_0000) return sign | 0x7c00;
  if (magnitude < 0x3880_0000) return sign | (bitsOfFloat(floatOfBits(magnitude) + 0.5) & 0x7ff);
  return sign | ((magnitude - 0x3800_0000 + 0xfff + ((magnitude >>> 13) & 1)) >>> 13);
}

export function halfOfBits(half: number): number {
  const bits = (half & 0x7fff) << 13;
  const magnitude = floatOfBits(bits < 0x0f80_0000 ? bits : bits | 0x7f80_0000) * 2 ** 112;
  return half & 0x8000 ? -magnitude : magnitude;
}

/** Unlike `Math.min`, it passes over a NaN. */
export function least(a: number, b: number): number {
  return a <= b || Number.isNaN(b) ? a : b;
}

/** Unlike `Math.max`, it passes over a NaN. */
export function greatest(a: number, b: number): number {
  return a >= b || Number.isNaN(b) ? a : b;
}

export function roundToEven(x: number): number {
  const rounded = Math.round(x);
  return rounded - x === 0.5 ? 2 * Math.round(x / 2) : rounded;
}

/** IEEE 754's `pow`, which is 1 in two places where JavaScript's is NaN. */
export function power(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/** A float as a 64-bit integer from `low` to `high`. NaN gives 0. */
export function saturated(x: number, low: bigint, high: bigint): bigint {
  return x <= low ? low : x >= high ? high : BigInt(Math.trunc(x) || 0);
}

/** Keeps a trace of the bits that an `f64` lacks, so that the result is rounded only once. */
export function floatOfWide(x: bigint): number {
  const isExact = (x >= -(2 ** 53) && x <= 2 ** 53) || (x & 0xfffn) === 0n;
  return f32(Number(isExact ? x : (x & ~0xfffn) | 0x800n));
}

/** One of WebGPU's classes, wherever their types are declared. */
export type WebGpuType<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : object;

export interface WebGpuRange {
  buffer: WebGpuType<"GPUBuffer">;
  offset?: number;
  size?: number;
}

export interface WebGpuEntry {
  binding: number;
  resource: WebGpuRange | WebGpuType<"GPUSampler"> | WebGpuType<"GPUTextureView">;
}

export function asWebGpuRange(given: WebGpuType<"GPUBuffer"> | WebGpuRange): WebGpuRange {
  return "buffer" in given ? (given as WebGpuRange) : { buffer: given };
}

export function mutableCopy<Entry>(entries: readonly Entry[]): Entry[] {
  return [...entries];
}
