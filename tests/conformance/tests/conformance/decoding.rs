//! Reading packed lights in running shaders, through the generated decoders.

use std::collections::BTreeSet;

use heck::ToShoutySnakeCase;
use lightgen_conformance::{Generated, Gles, Glslang, Gpu, Input, Probe, workspace};
use serde_json::Value;

use crate::scenes::Json;

/// `Probe::float` or `Probe::near`.
type FloatProbe = fn(&str, f32) -> Probe;

/// Probes for each slot of the packed light `entry`, whose values `unpack` printed as `light`.
pub fn slot_probes(packing: &str, entry: &str, light: &Value, float: FloatProbe) -> Vec<Probe> {
    let slots = light["slots"].as_object().unwrap().iter();
    let slots = slots.flat_map(|(slot, value)| match light["kind"].as_str() {
        Some(kind) => lanes(&format!("{packing}_{kind}({entry}).{slot}"), value, float),
        None => lanes(&format!("{packing}_{slot}({entry})"), value, float),
    });
    slots.collect()
}

/// The same for a list that must hold all of a packing's kinds, and for the kind of each entry.
pub fn list_probes(
    packing: &str,
    entry: impl Fn(usize) -> String,
    list: &Value,
    kind_count: usize,
    float: FloatProbe,
) -> Vec<Probe> {
    let (mut probes, mut kinds) = (Vec::new(), BTreeSet::new());
    for (index, light) in list.as_array().unwrap().iter().enumerate() {
        let kind = light["kind"].as_str().unwrap();
        let constant = format!("{packing} {kind}").to_shouty_snake_case();
        probes.push(Probe::integer(&format!("{packing}_kind({}) == {constant}", entry(index)), 1));
        probes.extend(slot_probes(packing, &entry(index), light, float));
        kinds.insert(kind);
    }
    assert_eq!(kinds.len(), kind_count);
    probes
}

/// Probes for each lane of the expression `path`.
pub fn lanes(path: &str, value: &Value, float: FloatProbe) -> Vec<Probe> {
    match value {
        Value::Array(parts) => parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| lanes(&format!("{path}[{index}]"), part, float))
            .collect(),
        Value::Bool(value) => vec![Probe::integer(path, (*value).into())],
        _ => vec![value.as_i64().map_or_else(
            || float(path, f32::from_json(value)),
            |whole| Probe::integer(path, whole as u32),
        )],
    }
}

/// Runs the probes in every language that the buffer is generated for.
pub fn assert_shaders_read(schema: &str, buffer: &str, input: Input<'_>, probes: &[Probe]) {
    let generated = Generated::from_file(&workspace().join(schema), &[]).unwrap();
    if let Some(gpu) = Gpu::vulkan() {
        gpu.assert_wgsl_reads(
            &generated.joined(buffer, "wgsl").replace("@group(1)", "@group(0)"),
            input,
            probes,
        );
        let name = buffer.to_shouty_snake_case();
        let glsl = format!(
            "#define LIGHTGEN_{name}_SET 0\n#define LIGHTGEN_{name}_BINDING 0\n{}",
            generated.glsl_include(buffer)
        );
        Glslang::find().inspect(|glslang| gpu.assert_glsl_reads(glslang, &glsl, input, probes));
    }
    if let Input::Uniform(_, bytes) = input
        && generated.common("es.glsl").exists()
    {
        Gles::find()
            .inspect(|gles| gles.assert_reads(&generated.joined(buffer, "es.glsl"), bytes, probes));
    }
}
