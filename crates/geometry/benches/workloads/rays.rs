use rayshoal_geometry::{Hit, Ray, World};
use rayshoal_math::{Random, Vec3};

/// The three kinds of ray that a path tracer makes.
pub struct RaySets {
    /// From inside a room, or at an object from outside, ordered so that runs of 4, 8, 16 and
    /// 32 are tiles of 2x2, 4x2, 4x4 and 8x4 pixels.
    pub camera: Vec<Ray>,
    /// Cosine-weighted, from the first and second hits of those, shuffled.
    pub bounce: Vec<Ray>,
    /// From the same points to random points within the bounds.
    pub shadow: Vec<Ray>,
}

impl RaySets {
    /// `side` squared rays of each kind; `side` is a multiple of 8.
    pub fn new(world: &World, side: usize) -> Self {
        let mut random = Random::new(7);
        let (center, half) =
            (Vec3::from(world.bounds().center()), Vec3::from(world.bounds().size()) / 2.0);
        let outside = center + Vec3::new(0.4, 0.3, 1.0).normalized() * half.mag() * 1.6;
        let (eye, forward) = viewpoint_within(world, &mut random)
            .unwrap_or((outside, (center - outside).normalized()));
        let right = forward.cross(Vec3::unit_y()).normalized();
        let camera: Vec<_> = (0..side * side)
            .map(|i| {
                let (square, within) = (i / 16, i % 16);
                let [right_by, down_by] =
                    [within, within >> 1].map(|bits| bits & 1 | bits >> 1 & 2);
                let pixel = [square % (side / 4) * 4 + right_by, square / (side / 4) * 4 + down_by];
                let [x, y] = pixel.map(|p| (p as f32 + 0.5) / side as f32 - 0.5);
                Ray::new(eye, (forward + right * x + forward.cross(right) * y).normalized())
            })
            .collect();

        let first = hits_of(world, &camera);
        let second =
            hits_of(world, &first.iter().map(|hit| bounce(hit, &mut random)).collect::<Vec<_>>());
        let points = [first, second].concat();
        assert!(!points.is_empty(), "the camera sees nothing of this mesh");
        let (bounce, shadow) = (0..side * side)
            .map(|_| {
                let hit = &points[random.below(points.len())];
                (bounce(hit, &mut random), hit.spawn_to(center + half * random.in_cube()))
            })
            .unzip();
        Self { camera, bounce, shadow }
    }
}

fn hits_of(world: &World, rays: &[Ray]) -> Vec<Hit> {
    let mut hits = vec![None; rays.len()];
    world.intersect_batch(rays, &mut hits);
    hits.into_iter().flatten().collect()
}

fn bounce(hit: &Hit, random: &mut Random) -> Ray {
    let normal = Vec3::from(hit.normal) * if hit.front { 1.0 } else { -1.0 };
    hit.spawn((normal * 1.0001 + random.direction()).normalized())
}

/// If the mesh is a room: its roomiest point among those that see fronts nearly all around, and
/// the longest level view from there.
fn viewpoint_within(world: &World, random: &mut Random) -> Option<(Vec3, Vec3)> {
    let (center, half) =
        (Vec3::from(world.bounds().center()), Vec3::from(world.bounds().size()) / 2.0);
    let directions: Vec<_> = (0..128).map(|_| random.direction()).collect();
    let views = (0..256).filter_map(|_| {
        let eye = center + half * random.in_cube();
        let fronts = directions.iter().filter_map(|&d| {
            Some((d, world.intersect(&Ray::new(eye, d)).filter(|hit| hit.front)?.distance))
        });
        let fronts: Vec<_> = fronts.collect();
        let room =
            fronts.iter().map(|(_, distance)| distance.ln()).sum::<f32>() / fronts.len() as f32;
        let longest =
            fronts.iter().filter(|(d, _)| d.y.abs() < 0.3).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (fronts.len() * 8 >= directions.len() * 7).then_some((room, eye, longest.0))
    });
    views.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, eye, forward)| (eye, forward))
}
