// Draws with WebGPU, or with WebGL 2 where that is missing. `?seconds=2` stops the lights.
import { packSceneInto, Scene } from "../generated/scene.ts";
import { startWebGl } from "./webgl.ts";
import { startWebGpu } from "./webgpu.ts";
import { sceneAt } from "./world.ts";

async function main(canvas: HTMLCanvasElement): Promise<string> {
  const webGpu = await startWebGpu(canvas);
  const draw = webGpu ?? startWebGl(canvas);
  const stopped = new URLSearchParams(location.search).get("seconds");
  const bytes = new ArrayBuffer(Scene.SIZE);
  const frame = (milliseconds: number): void => {
    const seconds = stopped === null ? milliseconds / 1000 : Number(stopped);
    const report = packSceneInto(sceneAt(seconds, canvas.width / canvas.height), bytes);
    draw(bytes, report.boxes.stored);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  return webGpu ? "WebGPU" : "WebGL 2";
}

const [canvas, caption] = [document.querySelector("canvas"), document.querySelector("#api")];
if (canvas && caption) {
  main(canvas)
    .catch(String)
    .then((text) => caption.append(text));
}
