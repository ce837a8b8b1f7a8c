//! Derived types that share a module, unpack, update and are cast, against that module's own bytes.

use glam::{Mat2, Mat4, Vec2, Vec3};
use lightgen_derive::Pack;
use schema::traits::{Access, Buffer, Packed, Space, Struct};
use schema::{Casts, Cell, Lamp, LampAmbient, LampBulb, LampTube, PackError};

mod schema {
    lightgen_derive::include_schema!("schemas/shared.toml");
}

#[derive(Clone, Copy, Debug, PartialEq, Pack, bytemuck::NoUninit)]
#[lightgen(schema = "schemas/shared.toml", unpack, repr_c)]
#[repr(u32)]
enum Mode {
    Hard = 7,
    Off = 0,
    Soft = 3,
}

/// It names no module, and still nests in those that do.
#[derive(Clone, Copy, Debug, PartialEq, Pack, bytemuck::NoUninit)]
#[lightgen(schema = "schemas/shared.toml", unpack, repr_c)]
#[repr(C)]
struct Probe {
    position: [f32; 3],
    mode: Mode,
    turn: [[f32; 2]; 2],
    casts: u32,
    weights: [f32; 3],
}

#[derive(Clone, Debug, PartialEq, Pack)]
#[lightgen(schema = "schemas/shared.toml", module = schema, item = "Probe", unpack)]
struct MixedProbe {
    position: Vec3,
    mode: schema::Mode,
    turn: Mat2,
    casts: Casts,
    weights: [f32; 3],
}

#[derive(Clone, Debug, PartialEq, Pack)]
#[lightgen(schema = "schemas/shared.toml", module = self::schema, unpack, default(samples))]
struct Rig {
    main: schema::Probe,
    spare: Option<MixedProbe>,
    modes: Vec<Mode>,
    #[lightgen(rename = "is_on", with = |is_off| !is_off, unpack_with = |is_on| !is_on)]
    is_off: bool,
    #[lightgen(skip)]
    name: String,
}

#[derive(Clone, Debug, PartialEq, Pack)]
#[lightgen(schema = "schemas/shared.toml", module = super::shared::schema, unpack, updates)]
struct Stage {
    view: Mat4,
    #[lightgen(rows)]
    skew: mint::RowMatrix3x2<f32>,
    rig: Rig,
    cells: Vec<Cell>,
    probes: Vec<Probe>,
}

#[derive(Pack)]
#[lightgen(
    schema = "schemas/shared.toml",
    module = "crate::derive::shared::schema",
    item = "Stage",
    updates,
    default
)]
struct LitStage<'a> {
    rig: &'a schema::Rig,
    cells: &'a [Lamp],
}

#[derive(Debug, PartialEq, Pack)]
#[lightgen(schema = "schemas/shared.toml", unpack)]
struct Hits {
    hits: Vec<Vec2>,
}

const PROBE: Probe = Probe {
    position: [1.0, 2.0, 3.0],
    mode: Mode::Hard,
    turn: [[4.0, 5.0], [6.0, 7.0]],
    casts: 17,
    weights: [8.0, 9.0, 10.0],
};

const GENERATED_PROBE: schema::Probe = schema::Probe {
    position: PROBE.position,
    mode: schema::Mode::Hard,
    turn: PROBE.turn,
    casts: Casts(17),
    weights: PROBE.weights,
};

fn lamps() -> [Lamp; 3] {
    [
        LampBulb { power: 2.0 }.into(),
        LampAmbient { power: 3.0 }.into(),
        LampTube { power: 4.0, length: 5.0 }.into(),
    ]
}

fn generated_rig() -> schema::Rig {
    let mut rig = schema::Rig {
        main: GENERATED_PROBE,
        spare: Some(GENERATED_PROBE),
        is_on: true,
        ..Default::default()
    };
    rig.set_modes(&[schema::Mode::Soft, schema::Mode::Hard]).unwrap();
    rig
}

fn stage() -> Stage {
    let Probe { position, turn, weights, .. } = PROBE;
    let (mode, casts) = (schema::Mode::Hard, Casts::SHADOW | Casts::GLOW);
    let spare = MixedProbe {
        position: position.into(),
        mode,
        turn: Mat2::from_cols_array_2d(&turn),
        casts,
        weights,
    };
    let rig = Rig {
        main: GENERATED_PROBE,
        spare: Some(spare),
        modes: vec![Mode::Soft, Mode::Hard],
        is_off: false,
        name: String::new(),
    };
    Stage {
        view: Mat4::from_translation(Vec3::Y),
        skew: [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]].into(),
        rig,
        cells: lamps().iter().filter_map(Cell::from_light).collect(),
        probes: vec![PROBE; 2],
    }
}

fn upload<B: Buffer>(buffer: &B, lists: B::Lists<'_>) -> Result<(Vec<u8>, Packed), PackError> {
    assert_eq!(
        (B::NAME, B::SPACE, B::ACCESS, B::GROUP, B::BINDING),
        ("Stage", Space::Storage, Access::Read, 0, 3)
    );
    let mut bytes = vec![0xAB; buffer.size_with(lists)];
    let packed = buffer.pack_with(lists, &mut bytes)?;
    Ok((bytes, packed))
}

#[test]
fn one_function_packs_generated_and_derived_types_and_both_unpack() -> Result<(), PackError> {
    let skew = [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]];
    let generated =
        schema::Stage { view: stage().view.to_cols_array_2d(), skew, rig: generated_rig() };
    let (bytes, packed) = upload(&generated, (&lamps(), &[GENERATED_PROBE; 2]))?;
    assert_eq!(packed, Packed { size: bytes.len(), dropped: 0 });
    assert_eq!(upload(&stage(), ())?, (bytes.clone(), packed));
    assert_eq!(Stage::unpack(&bytes)?, stage());
    assert_eq!([Stage::COMMON_WGSL, Stage::GLSL], [schema::WGSL, schema::Stage::GLSL]);
    assert_eq!(<MixedProbe as Struct>::STRIDE, 48);

    let crowd = [lamps(); 3].concat();
    assert_eq!(upload(&generated, (&crowd, &[]))?.1.dropped, 3);
    let report: schema::StageReport =
        LitStage { rig: &generated.rig, cells: &crowd }.pack_into(&mut [0; 1024])?;
    assert_eq!(report.cells, schema::ListReport { stored: 3, dropped: 3 });
    Ok(())
}

#[test]
fn an_update_gives_the_bytes_of_packing_again() -> Result<(), PackError> {
    let mut stage = stage();
    let (mut bytes, _) = upload(&stage, ())?;
    (stage.probes[1].mode, stage.rig.is_off) = (Mode::Off, true);
    assert_eq!(stage.update_probes(1, &mut bytes)?, bytes.len() - 48..bytes.len());
    stage.update_fields(&mut bytes)?;
    assert_eq!(bytes, upload(&stage, ())?.0);
    assert_eq!(
        stage.update_probes(2, &mut bytes),
        Err(PackError::NoSuchEntry { list: "probes", index: 2 })
    );

    let (rig, mut lamps) = (&generated_rig(), lamps());
    let (mut bytes, _) = upload(&LitStage { rig, cells: &lamps }, ())?;
    lamps[2] = LampBulb { power: 9.0 }.into();
    let lit = LitStage { rig, cells: &lamps };
    lit.update_cells(2, &mut bytes)?;
    assert_eq!(bytes, upload(&lit, ())?.0);
    assert_eq!(lit.update_cells(1, &mut bytes), Err(PackError::Skipped { list: "cells" }));
    Ok(())
}

#[test]
fn unpacking_says_how_far_shaders_ran_past_a_list() {
    let hits = Hits { hits: vec![Vec2::X, Vec2::Y] };
    let (mut bytes, _) = hits.pack().unwrap();
    bytes[0] = 5;
    assert_eq!(Hits::unpack(&bytes), Ok((hits, 3)));
}

#[test]
fn a_type_that_asserts_its_memory_casts_to_its_bytes() {
    assert_eq!(bytemuck::bytes_of(&PROBE), GENERATED_PROBE.pack());
}

#[test]
fn serde_writes_and_reads_lists_and_long_arrays() {
    let mut rig = generated_rig();
    rig.samples[39] = 0.5;
    let mut json = serde_json::to_value(rig).unwrap();
    assert_eq!(
        (&json["modes"], &json["samples"][39]),
        (&serde_json::json!(["Soft", "Hard"]), &0.5.into())
    );
    let read = |json: &serde_json::Value| {
        serde_json::from_value::<schema::Rig>(json.clone()).map_err(|error| error.to_string())
    };
    assert_eq!(read(&json), Ok(rig));
    json["samples"] = vec![0.0; 39].into();
    assert_eq!(read(&json).unwrap_err(), "expected 40 entries, not 39");
    json["modes"] = vec!["Off"; 4].into();
    assert_eq!(read(&json).unwrap_err(), "invalid length 4, expected at most 3 entries");
    assert_eq!(serde_json::from_str::<Lamp>(r#"{ "Bulb": { "power": 2 } }"#).unwrap(), lamps()[0]);
}

#[test]
fn a_struct_with_a_list_takes_the_standard_derives() {
    let schema = "rust.plain_derives = ['Eq', 'PartialOrd', 'Ord', 'core::hash::Hash']
        struct.Hits.fields = [{ name = 'n', type = 'atomic<u32>', count_of = 'all' }, 'all: array<u32, 2>']";
    let generated = lightgen_conformance::Generated::from_text(schema, &[]).unwrap();
    let main = "let (none, mut one) = (Hits::default(), Hits::default());
        one.set_all(&[0]).unwrap();
        print!(\"{} {}\", std::collections::HashSet::from([none, one, one]).len(), none < one);";
    let source = format!("include!({:?}); fn main() {{ {main} }}", generated.common("rs"));
    assert_eq!(lightgen_conformance::Program::new(&source).run(), "2 true");
}
