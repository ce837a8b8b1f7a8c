//! The spheres of `schema/parts/bounds.toml`, against the geometry of a cone.

use glam::{Quat, Vec3, Vec4};
use lightgen_renderer::scene::{self, CompactLight, LightSpot, PunctualLight};

#[test]
fn a_spots_sphere_holds_its_cone_and_touches_its_rim() {
    let (position, range) = (Vec3::new(1.0, 2.0, 3.0), 5.0);
    for degrees in [5.0_f32, 30.0, 44.0, 46.0, 70.0, 89.0] {
        let outer_cone_angle = degrees.to_radians();
        let light =
            LightSpot { position: position.into(), range, outer_cone_angle, ..Default::default() }
                .into();
        for sphere in [
            scene::punctual_bounds(&PunctualLight::from_light(&light).unwrap()),
            scene::compact_bounds(&CompactLight::from_light(&light).unwrap()),
        ] {
            let beyond = |point: Vec3| point.distance(Vec4::from(sphere).truncate()) - sphere[3];
            let on_cap = |share: f32| {
                position + Quat::from_rotation_x(share * outer_cone_angle) * Vec3::NEG_Z * range
            };
            assert!(
                [position, on_cap(0.0), on_cap(0.5)].iter().all(|own| beyond(*own) < 1e-3),
                "{degrees}"
            );
            assert!(beyond(on_cap(1.0)).abs() < 1e-3 && sphere[3] <= range, "{degrees}");
        }
    }
}
