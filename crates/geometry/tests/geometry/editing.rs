use std::sync::Arc;

use rayshoal_geometry::{Error, InstanceId, Preset, Transform, World};
use rayshoal_math::Random;

use crate::brute::{Twin, random_transform};
use crate::rays::mixed_rays;
use crate::workloads::Triangles;

#[test]
fn instances_move_and_go_while_their_mesh_stays_shared() {
    let (model, mut random) = (Triangles::blob(100), Random::new(1));
    let (mesh, mut twin, mut world) =
        (Arc::new(model.build(Preset::QuickToTrace)), Twin::default(), World::new());
    let ids: Vec<_> = world.edit(|world| {
        (0..30).map(|_| world.add_mesh(Arc::clone(&mesh), Transform::IDENTITY).unwrap()).collect()
    });
    world.edit(|world| {
        for &id in &ids {
            if id.index() % 3 == 0 {
                world.remove(id).unwrap();
                assert_eq!(world.set_transform(id, Transform::IDENTITY), Err(Error::Instance(id)));
            } else {
                let transform = random_transform(&mut random, 3.0);
                world.set_transform(id, transform).unwrap();
                twin.note_mesh(id.index(), &model, &transform);
            }
        }
    });
    assert_eq!(Arc::strong_count(&mesh), 21);
    world.validate().unwrap();
    let rays = mixed_rays(world.bounds(), 2);
    assert!(Twin { world, ..twin }.check(&rays) > 300);
}

#[test]
fn a_refitted_mesh_agrees_with_brute_force() {
    // The blob's poles are triangles of no area: shaking gives them one, and a wave does not.
    let shake = |random: &mut Random, p: [f32; 3]| p.map(|c| c + random.between(-0.02, 0.02));
    let wave = |_: &mut Random, [x, y, z]: [f32; 3]| [x + (3.0 * y).sin(), 2.0 * y, z + 5.0];
    for (mut model, deform) in [
        (Triangles::blob(1500), wave as fn(&mut Random, _) -> _),
        (Triangles::blob(1500), shake),
        (Triangles::hall(1500), wave),
    ] {
        let (mut world, mut random, mut twin) =
            (World::from(model.build(Preset::QuickToTrace)), Random::new(3), Twin::default());
        model.positions.iter_mut().for_each(|p| *p = deform(&mut random, *p));
        world
            .edit(|world| world.refit(InstanceId::FIRST, &model.positions, &model.indices))
            .unwrap();
        twin.note_mesh(0, &model, &Transform::IDENTITY);

        model.positions[model.indices[700][0] as usize][0] = f32::NAN;
        assert!(
            world
                .edit(|world| world.refit(InstanceId::FIRST, &model.positions, &model.indices))
                .is_err()
        );
        world.validate().unwrap();
        let rays = mixed_rays(world.bounds(), 4);
        assert!(Twin { world, ..twin }.check(&rays) > 300);
    }
}

#[test]
fn clones_of_a_mesh_share_its_tree_until_one_is_refitted() {
    let mut model = Triangles::hall(600);
    let (plain, twin) = (model.build(Preset::QuickToTrace), model.build(Preset::QuickToTrace));
    let mut vast = plain.clone().vast();
    assert!(vast.is_vast() && !plain.is_vast());
    assert!(vast.shares_tree_with(&plain) && !twin.shares_tree_with(&plain));

    let mut world = World::from(plain.clone());
    world.edit(|world| world.add_mesh(vast.clone(), Transform::IDENTITY)).unwrap();
    assert!(world.statistics().bytes < plain.statistics().bytes * 3 / 2);

    model.positions.iter_mut().for_each(|p| p[1] *= 2.0);
    vast.refit(&model.positions, &model.indices).unwrap();
    assert!(vast.is_vast() && !vast.shares_tree_with(&plain));
    assert_eq!(vast.bounds().max[1], 2.0 * plain.bounds().max[1]);
    assert!(plain == twin);
}
