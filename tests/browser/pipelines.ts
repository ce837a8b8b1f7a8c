// Draws points on one pixel, in WebGPU and in WebGL 2.

// The values of GPUBufferUsage and GPUTextureUsage.
const [MAP_READ, COPY_DST, VERTEX, UNIFORM, STORAGE] = [1, 8, 32, 64, 128] as const;
const [TEXEL_COPIES, SAMPLED, DRAWN_ON] = [3, 4, 16] as const;

/** Any validation error is thrown by the next draw. */
export async function openDevice(): Promise<GPUDevice> {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error("Chromium has no WebGPU");
  device.pushErrorScope("validation");
  return device;
}

export function upload(device: GPUDevice, bytes: Uint8Array<ArrayBuffer>): GPUBuffer {
  const usage = COPY_DST | VERTEX | UNIFORM | STORAGE;
  const buffer = device.createBuffer({ size: bytes.length, usage });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

/** A texture of one texel, with this value in each channel. */
export function texel(device: GPUDevice, value: number): GPUTexture {
  const usage = TEXEL_COPIES | SAMPLED | DRAWN_ON;
  const texture = device.createTexture({ size: [1, 1], format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, new Uint8Array(4).fill(value), {}, [1, 1]);
  return texture;
}

export async function drawInWebGpu(
  device: GPUDevice,
  code: string,
  layout: GPUPipelineLayout,
  buffers: GPUVertexBufferLayout[],
  record: (pass: GPURenderPassEncoder) => void,
): Promise<number[]> {
  const module = device.createShaderModule({ code });
  const pipeline = device.createRenderPipeline({
    layout,
    vertex: { module, buffers },
    fragment: { module, targets: [{ format: "rgba8unorm" }] },
    primitive: { topology: "point-list" },
  });
  const [texture, encoder] = [texel(device, 0), device.createCommandEncoder()];
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  record(pass);
  pass.end();
  const buffer = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
  encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(MAP_READ);
  return [...new Uint8Array(buffer.getMappedRange())];
}

/** The tables of a generated pipeline. */
interface Tables {
  VERTEX_SLOTS: readonly { stride: number; inputRate: number }[];
  ATTRIBUTES: readonly {
    slot: number;
    location: number;
    offset: number;
    glSize: number;
    glType: number;
    glNormalized: boolean;
    glInteger: boolean;
  }[];
}

/** Draws two points, twice. `vertexShader` gives a flat `color`. */
export function drawInWebGl(vertexShader: string, tables: Tables, buffers: Uint8Array[]): number[] {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", { antialias: false });
  if (!gl) throw new Error("Chromium has no WebGL 2");
  const fragmentShader =
    "#version 300 es\nflat in highp vec4 color; out highp vec4 pixel; void main() { pixel = color; }";
  const program = gl.createProgram();
  for (const [stage, source] of [
    [gl.VERTEX_SHADER, vertexShader],
    [gl.FRAGMENT_SHADER, fragmentShader],
  ] as const) {
    const shader = gl.createShader(stage);
    if (!shader) throw new Error("WebGL 2 lost its context");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) {
      throw new Error(`${gl.getShaderInfoLog(shader)}`);
    }
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  for (const [slot, { stride, inputRate }] of tables.VERTEX_SLOTS.entries()) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, buffers[slot] ?? null, gl.STATIC_DRAW);
    for (const own of tables.ATTRIBUTES.filter((attribute) => attribute.slot === slot)) {
      const { location, glSize, glType, offset } = own;
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, inputRate);
      if (own.glInteger) gl.vertexAttribIPointer(location, glSize, glType, stride, offset);
      else gl.vertexAttribPointer(location, glSize, glType, own.glNormalized, stride, offset);
    }
  }
  gl.drawArraysInstanced(gl.POINTS, 0, 2, 2);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  if (gl.getError() !== gl.NO_ERROR) throw new Error("WebGL 2 refused a call");
  return [...pixel];
}
