import { BOX_VERTICES, SCENE_WGSL, Scene, WGSL } from "../generated/scene.ts";
import type { Draw } from "./world.ts";

const SHADER = `${WGSL}${SCENE_WGSL}
struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) albedo: vec3f,
}

@vertex fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Surface {
    let box = scene.boxes[index];
    let position = box_position(box, vertex);
    return Surface(scene.viewProjection * vec4f(position, 1), position, box_normal(vertex), box.albedo);
}

@fragment fn shade(surface: Surface) -> @location(0) vec4f {
    var irradiance = scene.ambient;
    for (var i = 0u; i < scene.lightCount; i++) {
        irradiance += punctual_irradiance(scene.lights[i], surface.position, surface.normal);
    }
    return vec4f(displayed(surface.albedo, irradiance), 1);
}`;

// The DOM's types lack these two objects.
declare const GPUBufferUsage: Record<"UNIFORM" | "COPY_DST", number>;
declare const GPUTextureUsage: Record<"RENDER_ATTACHMENT", number>;

/** `undefined` if the browser has no WebGPU, or no adapter for it. */
export async function startWebGpu(canvas: HTMLCanvasElement): Promise<Draw | undefined> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) return undefined;
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const module = device.createShaderModule({ code: SHADER });
  const pipeline = await device.createRenderPipelineAsync({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
    depthStencil: { format: "depth24plus", depthCompare: "less", depthWriteEnabled: true },
  });
  const depth = device.createTexture({
    size: [canvas.width, canvas.height],
    format: "depth24plus",
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: Scene.SIZE, usage });
  const group = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(Scene.GROUP),
    entries: [{ binding: Scene.BINDING, resource: { buffer } }],
  });

  return (bytes, boxes) => {
    device.queue.writeBuffer(buffer, 0, bytes);
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, clearValue: [0, 0, 0, 1], loadOp: "clear", storeOp: "store" }],
      depthStencilAttachment: {
        view: depth.createView(),
        depthClearValue: 1,
        depthLoadOp: "clear",
        depthStoreOp: "discard",
      },
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(Scene.GROUP, group);
    pass.draw(BOX_VERTICES, boxes);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
