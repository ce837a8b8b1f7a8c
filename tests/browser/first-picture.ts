// Runs in the page of docs/start-typescript.md, and reads what it drew.

/** Its pixels' red, green and blue, row by row. */
export function run(): number[] {
  const gl = document.querySelector("canvas")?.getContext("webgl2");
  if (!gl) throw new Error("the page has no WebGL 2 canvas");
  const { width, height } = gl.canvas;
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels].filter((_, index) => index % 4 < 3);
}
