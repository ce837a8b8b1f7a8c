//! Every buffer of every shipped schema.

use glam::{DVec3, Mat4, Vec3, Vec3A, Vec4};
use lightgen_derive::Pack;

use super::{Maker, assert_same_bytes, grown};

mod ohao {
    use super::*;

    mod generated {
        lightgen_derive::include_schema!("../../schema/ohao.toml");
    }

    const SCHEMA: &str = "schema/ohao.toml";

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", default(ao, normalTexIdx))]
    struct ForwardPush {
        roughness: f32,
        #[lightgen(rename = "baseColor")]
        tint: Vec3A,
        model: Mat4,
        #[lightgen(skip)]
        _name: String,
        #[lightgen(with = |metal| *metal as f32)]
        metallic: f64,
        #[lightgen(with = texture)]
        albedo_tex_idx: Option<u32>,
    }

    fn texture(index: &Option<u32>) -> u32 {
        index.unwrap_or(generated::NO_TEXTURE)
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "ObjectPushConstants", default)]
    struct Object {
        #[lightgen(columns)]
        model: nalgebra::Matrix4<f32>,
        #[lightgen(rows)]
        view_proj: mint::RowMatrix4<f32>,
        #[lightgen(columns)]
        prev_mvp: mint::ColumnMatrix4<f32>,
        base_color: nalgebra::Vector3<f32>,
        unused: mint::Vector2<f32>,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "Light.Spot", default)]
    struct Torch {
        direction: Vec3,
        outer_cone_angle: f32,
        light_space_matrix: [[f32; 4]; 4],
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "Light", default, without(EmissiveProxy))]
    enum Lamp {
        #[lightgen(rename = "Sphere")]
        Ball {
            position: Vec3,
            radius: f32,
        },
        Directional,
        Spot(Torch),
        AreaRect {
            edge1: Vec3,
            color: [f32; 3],
        },
        FallbackSun {
            intensity: f32,
        },
        #[lightgen(skip)]
        Gizmo,
    }

    fn lamp(m: &mut Maker) -> Lamp {
        if m.random.u8(..6) == 0 {
            return Lamp::Gizmo;
        }
        match m.kind(&["Sphere", "Directional", "Spot", "AreaRect", "FallbackSun"]) {
            "Sphere" => Lamp::Ball { position: m.vector("position"), radius: m.float("radius") },
            "Directional" => Lamp::Directional,
            "Spot" => Lamp::Spot(Torch {
                direction: m.vector("direction"),
                outer_cone_angle: m.float("outerConeAngle"),
                light_space_matrix: m.columns("lightSpaceMatrix"),
            }),
            "AreaRect" => {
                Lamp::AreaRect { edge1: m.vector("edge1"), color: m.vector::<_, 3>("color") }
            }
            _ => Lamp::FallbackSun { intensity: m.float("intensity") },
        }
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "LightUniformBuffer", default)]
    struct Raster<'a> {
        lights: &'a [Lamp],
        shadow_bias: f32,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "LightBuffer", default)]
    struct Traced {
        lights: Vec<Lamp>,
        env_map_tex_idx: u32,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "GPULight", default)]
    struct Raw {
        extra2: Vec4,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/ohao.toml", item = "LightBuffer", default)]
    struct AlreadyPacked {
        lights: [Raw; 2],
    }

    #[test]
    fn the_bytes_are_the_same() {
        assert_same_bytes(SCHEMA, "ForwardPush", |m| {
            let push = ForwardPush {
                roughness: m.float("roughness"),
                tint: m.vector("baseColor"),
                model: Mat4::from_cols_array_2d(&m.columns("model")),
                _name: String::new(),
                metallic: m.double("metallic"),
                albedo_tex_idx: m.random.bool().then(|| m.word("albedoTexIdx")),
            };
            push.pack().into()
        });
        assert_same_bytes(SCHEMA, "ObjectPushConstants", |m| {
            let object = Object {
                model: m.columns::<4, 4>("model").into(),
                view_proj: mint::ColumnMatrix4::from(m.columns::<4, 4>("viewProj")).into(),
                prev_mvp: m.columns::<4, 4>("prevMVP").into(),
                base_color: m.vector::<_, 3>("baseColor"),
                unused: m.vector("unused"),
            };
            object.pack().into()
        });
        assert_same_bytes(SCHEMA, "LightUniformBuffer", |m| {
            Raster { lights: &m.list("lights", 11, lamp), shadow_bias: m.float("shadowBias") }
                .pack()
                .unwrap()
                .0
                .into()
        });
        assert_same_bytes(SCHEMA, "LightBuffer", |m| {
            grown!(Traced {
                lights: m.list("lights", 11, lamp),
                env_map_tex_idx: m.word("envMapTexIdx")
            })
        });
    }

    #[test]
    fn it_has_what_the_generated_type_has() {
        use generated::{ForwardPush as Push, GpuLight, LightBuffer, LightDirectional};
        assert_eq!(
            (ForwardPush::SIZE, ForwardPush::AO_OFFSET, ForwardPush::PUSH_RANGE),
            (96, 84, 0..96)
        );
        assert_eq!((ForwardPush::WGSL, ForwardPush::COMMON_GLSL), (Push::WGSL, generated::GLSL));
        assert_eq!((Traced::BINDING, Traced::size_for(2), Raster::LIGHTS_CAPACITY), (11, 176, 8));
        let sun = GpuLight::from_light(&LightDirectional::default().into());
        assert_eq!(Lamp::Directional.pack_gpu_light(), sun.map(|entry| entry.pack()));
        assert_eq!(Lamp::FallbackSun { intensity: 1.0 }.pack_gpu_light(), None);
        let error = Traced { lights: vec![], env_map_tex_idx: 0 }.pack_into(&mut []);
        assert!(matches!(error, Err(lightgen_traced::PackError::ShortSlice { .. })));

        let bytes =
            grown!(AlreadyPacked { lights: [Raw { extra2: Vec4::X }, Raw { extra2: Vec4::W }] });
        let entries = LightBuffer::unpack(&bytes).unwrap().1.map(|entry| Vec4::from(entry.extra2));
        assert!(entries.eq([Vec4::X, Vec4::W]));
    }
}

mod gltf {
    use super::*;

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/gltf.toml")]
    enum Light {
        Directional {
            color: Vec3,
            intensity: f32,
            direction: Vec3,
        },
        Point {
            color: Vec3,
            intensity: f32,
            position: Vec3,
            range: f32,
        },
        #[lightgen(default(color, intensity, range, inner_cone_angle))]
        Spot {
            position: Vec3,
            direction: Vec3,
            outer_cone_angle: f32,
        },
    }

    fn light(m: &mut Maker) -> Light {
        match m.kind(&["Directional", "Point", "Spot"]) {
            "Directional" => Light::Directional {
                color: m.vector("color"),
                intensity: m.float("intensity"),
                direction: m.vector("direction"),
            },
            "Point" => Light::Point {
                color: m.vector("color"),
                intensity: m.float("intensity"),
                position: m.vector("position"),
                range: m.float("range"),
            },
            _ => Light::Spot {
                position: m.vector("position"),
                direction: m.vector("direction"),
                outer_cone_angle: m.float("outerConeAngle"),
            },
        }
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/gltf.toml")]
    struct LightStorage {
        lights: Box<[Light]>,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/gltf.toml", item = "LightUniform")]
    struct Uniform(#[lightgen(rename = "lights")] Vec<Light>);

    #[derive(Pack)]
    #[lightgen(
        schema = "../../schema/gltf.toml",
        item = "LightUniform",
        define(MAX_LIGHTS = 2),
        default
    )]
    struct Small;

    #[test]
    fn the_bytes_are_the_same() {
        assert_same_bytes("schema/gltf.toml", "LightStorage", |m| {
            grown!(LightStorage { lights: m.list("lights", 9, light).into() })
        });
        assert_same_bytes("schema/gltf.toml", "LightUniform", |m| {
            Uniform(m.list("lights", 9, light)).pack().unwrap().0.into()
        });
        assert_eq!(Small.pack().unwrap().0, [0; 144]);
        assert!(
            Light::Spot { position: Vec3::ZERO, direction: Vec3::X, outer_cone_angle: 2.0 }
                .validate()
                .is_err()
        );
    }
}

mod babylon_lite {
    use super::*;

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/babylon_lite.toml", default)]
    enum Light {
        Point { position: DVec3, diffuse: DVec3 },
        Directional { direction: DVec3 },
        Spot { angle: f64, intensity: f64 },
        Hemispheric { ground_color: DVec3 },
    }

    fn light(m: &mut Maker) -> Light {
        match m.kind(&["Point", "Directional", "Spot", "Hemispheric"]) {
            "Point" => {
                Light::Point { position: m.doubles("position"), diffuse: m.doubles("diffuse") }
            }
            "Directional" => Light::Directional { direction: m.doubles("direction") },
            "Spot" => Light::Spot { angle: m.double("angle"), intensity: m.double("intensity") },
            _ => Light::Hemispheric { ground_color: m.doubles("groundColor") },
        }
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/babylon_lite.toml", item = "lightsUniforms")]
    struct Lights {
        lights: Vec<Light>,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/babylon_lite.toml")]
    struct MeshUniforms<'a> {
        world: &'a Mat4,
        li: &'a [u32],
    }

    #[test]
    fn the_bytes_are_the_same() {
        assert_same_bytes("schema/babylon_lite.toml", "lightsUniforms", |m| {
            Lights { lights: m.list("lights", 20, light) }.pack().unwrap().0.into()
        });
        assert_same_bytes("schema/babylon_lite.toml", "MeshUniforms", |m| {
            let indices: Vec<u32> = (0..m.random.u32(..=16)).collect();
            let mesh = MeshUniforms {
                world: &Mat4::from_cols_array_2d(&m.columns("world")),
                li: m.note("li", &indices, &indices[..]),
            };
            mesh.pack().unwrap().0.into()
        });
        assert!(MeshUniforms { world: &Mat4::ZERO, li: &[0; 17] }.pack().is_err());
    }
}

mod fourjs {
    use super::*;

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/fourjs.toml", default)]
    enum Light {
        Directional { direction: DVec3 },
        Hemisphere { up: DVec3 },
        Point { position: DVec3 },
        Spot { outer_cone_angle: f64 },
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/fourjs.toml", default)]
    struct Shadow {
        map_size: u32,
    }

    #[derive(Pack)]
    #[lightgen(schema = "../../schema/fourjs.toml")]
    struct SceneLights {
        ambient_light: Vec3,
        #[lightgen(rename = "directional", rename = "hemisphere", rename = "punctual")]
        lights: Vec<Light>,
        shadow: Option<Shadow>,
    }

    #[test]
    fn the_bytes_are_the_same() {
        assert_same_bytes("schema/fourjs.toml", "SceneLights", |m| {
            let lights = m.list("punctual", 20, |m| {
                match m.kind(&["Directional", "Hemisphere", "Point", "Spot"]) {
                    "Directional" => Light::Directional { direction: m.doubles("direction") },
                    "Hemisphere" => Light::Hemisphere { up: m.doubles("up") },
                    "Point" => Light::Point { position: m.doubles("position") },
                    _ => Light::Spot { outer_cone_angle: m.double("outerConeAngle") },
                }
            });
            for key in ["directional", "hemisphere"] {
                m.json[key] = m.json["punctual"].clone();
            }
            let shadow = m.list("shadow", 1, |m| Shadow { map_size: m.word("mapSize") }).pop();
            let (bytes, _) =
                SceneLights { ambient_light: m.vector("ambientLight"), lights, shadow }
                    .pack()
                    .unwrap();
            let first = lightgen_scene_lights::SceneLightsProgram::default().calls(&bytes).next();
            assert_eq!(first.map(|(uniform, _)| uniform), SceneLights::UNIFORMS.first().copied());
            bytes.into()
        });
    }
}
