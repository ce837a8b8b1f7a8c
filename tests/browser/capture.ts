// Runs in the sample's page, and reads what it draws.

/** Its caption, its pixels' red, green, blue and alpha row by row, and the same as a PNG. */
export async function run(): Promise<{ caption: string; pixels: number[]; png: string }> {
  const [canvas, caption] = [document.querySelector("canvas"), document.querySelector("#api")];
  if (!canvas || !caption) throw new Error("this is not the sample");
  while (!caption.textContent) await new Promise((resume) => setTimeout(resume));
  const copy = canvas.cloneNode() as HTMLCanvasElement;
  const context = copy.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  // A canvas holds its picture only until the end of the frame in which it was drawn.
  // The page asked for that frame first, and so has drawn by then.
  await new Promise(requestAnimationFrame);
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, copy.width, copy.height);
  return { caption: caption.textContent, pixels: [...data], png: copy.toDataURL() };
}
