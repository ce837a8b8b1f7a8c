// Follows the generated declarations, which give it `stage`, `scene` and the falloff.

@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;

const FAR: f32 = 1e6;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= stage.size) {
        return;
    }
    let ray = normalize(stage.rays * vec3f(vec2f(pixel.xy), 1));
    var depth = select(FAR, (stage.floorHeight - stage.eye.y) / ray.y, ray.y < 0);
    var normal = vec3f(0, 1, 0);
    var albedo = stage.floorAlbedo;
    for (var i = 0; i < SPHERE_COUNT; i++) {
        let sphere = stage.spheres[i];
        let nearest = dot(sphere.center - stage.eye, ray);
        let miss = stage.eye + ray * nearest - sphere.center;
        let squared = sphere.radius * sphere.radius - dot(miss, miss);
        if squared > 0 && nearest - sqrt(squared) < depth {
            depth = nearest - sqrt(squared);
            normal = normalize(stage.eye + ray * depth - sphere.center);
            albedo = sphere.albedo;
        }
    }
    var irradiance = vec3f(0);
    for (var i = 0u; i < scene.count; i++) {
        irradiance += punctual_irradiance(scene.lights[i], stage.eye + ray * depth, normal);
    }
    pixels[pixel.y * stage.size.x + pixel.x] = pack4x8unorm(vec4f(display(irradiance, albedo, stage.exposure), 1));
}
