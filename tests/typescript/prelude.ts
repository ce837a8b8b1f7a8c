// What the programs of the seeded corpus share. They need nothing but the language.

type Range = { offset: number; size: number };

/** A buffer, or a struct in none. Whatever `unpack` gives must be something that `pack` takes. */
export interface Subject<Values> {
  pack(values: Values): Uint8Array;
  packInto(values: Values, out: ArrayBufferLike | ArrayBufferView): { size: number };
  unpack(bytes: Uint8Array): NoInfer<Values>;
  values: NoInfer<Values>;
  /** It drops entries to fit a short destination. */
  canShrink: boolean;
  /** Each rewrites a part of the buffer with what `values` put there. */
  updates(values: NoInfer<Values>): ((out: Uint8Array) => Range)[];
  upload?: (gl: never, program: null) => (bytes: Uint8Array) => void;
  /** What the schema's functions give for parts of the unpacked value. */
  readings(unpacked: unknown): unknown[];
}

function check(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`it is not so that ${claim}`);
}

/** The message of the `PackError` that `action` throws, if it does. */
function refusal(action: () => unknown): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof Error && error.name === "PackError") return error.message;
    throw error;
  }
}

export function exercise<Values>(subject: Subject<Values>): object {
  const { pack, unpack, values } = subject;
  const refused = refusal(() => pack(values));
  if (refused) return { refused };
  const bytes = pack(values);
  checkPackInto(subject, bytes);
  for (const update of subject.updates(values)) checkUpdate(bytes, update);
  const unaligned = new Uint8Array(bytes.length + 1).subarray(1);
  unaligned.set(bytes);
  const unpacked = unpack(unaligned);
  const uploads = subject.upload ? glCalls(subject.upload, bytes) : [];
  return { bytes, unpacked, again: pack(unpacked), uploads, readings: subject.readings(unpacked) };
}

function checkPackInto<Values>(subject: Subject<Values>, bytes: Uint8Array): void {
  const { packInto, values, canShrink } = subject;
  for (const [start, filler] of [
    [0, 0xaa],
    [12, 0x55],
  ] as const) {
    const whole = new Uint8Array(1 << 16).fill(filler);
    const { size } = packInto(
      values,
      start === 0 ? whole.buffer : new DataView(whole.buffer, start),
    );
    check(size === bytes.length, "both packers give one size");
    const isRight = (byte: number, at: number): boolean => byte === (bytes[at - start] ?? filler);
    check(whole.every(isRight), "every byte is written, and no other");
  }
  const short = refusal(() => packInto(values, new Uint8Array(bytes.length - 1)));
  check(short !== undefined || canShrink, "a short destination is refused");
}

/** Outside its range an update may only zero padding, which changes nothing in a packed buffer. */
function checkUpdate(bytes: Uint8Array, update: (out: Uint8Array) => Range): void {
  const inverted = bytes.map((byte) => ~byte);
  const { offset, size } = update(inverted);
  const written = [...bytes.keys()].filter((at) => inverted[at] !== (~Number(bytes[at]) & 0xff));
  check(written.length > 0 && offset + size <= bytes.length, "an update writes inside the buffer");
  for (const at of written) {
    const isAllowed = (at >= offset && at < offset + size) || bytes[at] === 0;
    check(isAllowed && inverted[at] === bytes[at], `an update of ${offset}+${size} keeps ${at}`);
  }
}

function glCalls(upload: NonNullable<Subject<never>["upload"]>, bytes: Uint8Array): object[] {
  const calls: object[] = [];
  const method = (_: object, call: string) => {
    if (call === "getUniformLocation") return (_: null, name: string) => name;
    return (name: string, ...rest: unknown[]) => {
      const [numbers, start, length] = rest.slice(-3) as [Float32Array, number, number];
      calls.push({ call, name, data: new Uint8Array(numbers.buffer, 4 * start, 4 * length) });
    };
  };
  upload(new Proxy({}, { get: method }) as never, null)(bytes);
  return calls;
}

/** What `use` gives for a part of `value`, unless unpacking left that out for being zeroed. */
export function at(
  value: unknown,
  path: (string | number)[],
  use: (part: never) => unknown,
): unknown {
  const part = path.reduce((outer, step) => (outer as Record<string, unknown>)?.[step], value);
  return part === undefined ? null : use(part as never);
}

/** An update for each of the `entries` that has a position. */
export function each<Entry>(
  entries: ArrayLike<Entry> | undefined,
  positions: (entries: Entry[]) => (number | undefined)[],
  update: (index: number, entry: Entry, out: Uint8Array) => Range,
): ((out: Uint8Array) => Range)[] {
  const all = Array.from(entries ?? []);
  return positions(all).flatMap((position, index) =>
    position === undefined ? [] : [(out: Uint8Array) => update(position, all[index] as Entry, out)],
  );
}

export function upTo(capacity: number): (entries: unknown[]) => number[] {
  return (entries) => [...entries.keys()].slice(0, capacity);
}
