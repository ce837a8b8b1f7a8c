//! wgpu has a type for every kind of entry.

use wgpu::{BindingType, ShaderStages};

mod schema {
    lightgen_derive::include_schema!("schemas/entries.toml");
}

#[test]
fn arrays_stages_and_texel_formats_are_wgpus() {
    let kinds = schema::Kinds::LAYOUT.entries;
    assert_eq!(
        kinds[0].visibility,
        ShaderStages::TASK | ShaderStages::MESH | ShaderStages::COMPUTE
    );
    assert_eq!(kinds[1].count.map(u32::from), Some(3));

    let text = std::fs::read_to_string(super::schema("entries.toml")).unwrap();
    let names =
        text.lines().filter_map(|line| line.split_once("texture_storage_2d<")?.1.split_once(','));
    let formats = schema::Texels::LAYOUT.entries.iter().map(|entry| match entry.ty {
        BindingType::StorageTexture { format, .. } => format!("{format:?}").to_lowercase(),
        other => panic!("{other:?}"),
    });
    assert_eq!(formats.collect::<Vec<_>>(), names.map(|(name, _)| name).collect::<Vec<_>>());
}
