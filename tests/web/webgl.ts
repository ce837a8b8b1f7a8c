import { BOX_VERTICES, GLSL_ES, SCENE_GLSL_ES, Scene } from "../generated/scene.ts";
import type { Draw } from "./world.ts";

const HEADER = `#version 300 es\nprecision highp float;\n${GLSL_ES}${SCENE_GLSL_ES}`;

const VERTEX = `${HEADER}
out vec3 position, normal, albedo;

void main() {
    Box box = scene.boxes[gl_InstanceID];
    position = box_position(box, uint(gl_VertexID));
    normal = box_normal(uint(gl_VertexID));
    albedo = box.albedo;
    gl_Position = scene.viewProjection * vec4(position, 1);
}`;

const FRAGMENT = `${HEADER}
in vec3 position, normal, albedo;
out vec4 pixel;

void main() {
    vec3 irradiance = scene.ambient;
    for (uint i = 0u; i < scene.lightCount; i++) {
        irradiance += punctual_irradiance(scene.lights[i], position, normal);
    }
    pixel = vec4(displayed(albedo, irradiance), 1);
}`;

export function link(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const attach = (stage: GLenum, source: string): string | null => {
    const shader = gl.createShader(stage) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderInfoLog(shader);
  };
  const logs = [attach(gl.VERTEX_SHADER, vertex), attach(gl.FRAGMENT_SHADER, fragment)];
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error([...logs, gl.getProgramInfoLog(program)].join("\n"));
}

export function startWebGl(canvas: HTMLCanvasElement): Draw {
  const gl = canvas.getContext("webgl2", { antialias: false });
  if (!gl) throw new Error("this browser has neither WebGPU nor WebGL 2");
  const program = link(gl, VERTEX, FRAGMENT);
  gl.useProgram(program);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, "Scene"), Scene.BINDING);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, Scene.BINDING, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, Scene.SIZE, gl.DYNAMIC_DRAW);
  gl.enable(gl.DEPTH_TEST);
  gl.clearColor(0, 0, 0, 1);

  return (bytes, boxes) => {
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, BOX_VERTICES, boxes);
  };
}
