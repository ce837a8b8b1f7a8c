#define_import_path engine::fog

struct Fog {
    tint: vec3<f32>,
    density: f32,
#ifdef BANDED
    bands: array<vec4<f32>, #{BAND_COUNT}u>,
#endif
}
