use rayshoal_geometry::{BoxTree, Mesh, Preset, World};

use crate::workloads::Triangles;

#[test]
fn a_tree_is_sound_small_and_the_same_on_any_number_of_threads() {
    // A rod of the hall has twelve triangles, which fill their leaves badly.
    for (triangles, bytes) in [(Triangles::blob(60_000), 70), (Triangles::hall(60_000), 80)] {
        for preset in [Preset::QuickToBuild, Preset::QuickToTrace] {
            let on = |threads| {
                rayon::ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .build()
                    .unwrap()
                    .install(|| triangles.build(preset))
            };
            let mesh = on(1);
            assert!(mesh == on(3));
            mesh.validate().unwrap();
            let statistics = mesh.statistics();
            assert!(
                statistics.bytes <= bytes * mesh.triangle_count() && statistics.depth <= 16,
                "{statistics:?}"
            );
        }
    }
}

#[test]
fn spatial_splits_lower_the_expected_work() {
    let hall = Triangles::hall(100_000);
    let [quick, thorough] = [Preset::QuickToBuild, Preset::QuickToTrace]
        .map(|preset| hall.build(preset).statistics().expected_steps);
    assert!(thorough < 0.97 * quick, "{thorough} against {quick}");
}

/// Fails to compile unless the trees can be shared between threads.
const _: &dyn Fn() -> Box<dyn Send + Sync> =
    &|| Box::new((World::new(), Mesh::new(&[], &[]), BoxTree::new(&[])));
