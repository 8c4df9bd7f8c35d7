use rayshoal_math::lanes::{Float, Simd};
use rayshoal_math::{Random, test_every_level};

test_every_level!(functions_match_the_standard_library, ends_of_ranges_are_as_documented);

/// Errors are measured against the true value, or against `floor` if that is larger.
#[track_caller]
fn check<S: Simd>(
    ours: fn(Float<S>) -> Float<S>,
    truth: fn(f64) -> f64,
    inputs: impl Fn(&mut Random) -> f32,
    floor: f64,
) {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let x = Float::from_fn(|_| inputs(&mut random));
        let found = ours(x);
        for lane in 0..S::LANES {
            let expected = truth(x[lane].into());
            let error = (f64::from(found[lane]) - expected).abs() / expected.abs().max(floor);
            assert!(error < 2e-6, "{} gives {}, not {expected}", x[lane], found[lane]);
        }
    }
}

fn functions_match_the_standard_library<S: Simd>() {
    let within = |reach: f32| move |random: &mut Random| random.between(-reach, reach);
    let any_size = |random: &mut Random| random.between(-80.0, 80.0).exp();
    let small = |random: &mut Random| random.between(-0.99, 1.0) * random.between(-30.0, 0.0).exp();
    check::<S>(|x| x.sin_cos().0, f64::sin, within(13.0), 1.0);
    check::<S>(|x| x.sin_cos().1, f64::cos, within(13.0), 1.0);
    check::<S>(|x| x.sin_cos().0, f64::sin, small, 0.0);
    check::<S>(Float::exp, f64::exp, within(20.0), 0.0);
    check::<S>(|x| x.exp().ln(), |x| x, within(87.0), 1.0);
    check::<S>(Float::exp_m1, f64::exp_m1, small, 0.0);
    check::<S>(Float::exp_m1, f64::exp_m1, within(3.0), 0.0);
    check::<S>(Float::ln, f64::ln, any_size, 0.0);
    check::<S>(Float::ln_1p, f64::ln_1p, small, 0.0);
    check::<S>(Float::ln_1p, f64::ln_1p, within(0.999), 0.0);
    check::<S>(|y| y.atan2(1.0.into()), f64::atan, within(5.0), 0.0);
    check::<S>(|y| y.atan2(1.0.into()), f64::atan, any_size, 0.0);
    check::<S>(|y| y.atan2((-2.0).into()), |y| y.atan2(-2.0), within(9.0), 0.0);
}

fn ends_of_ranges_are_as_documented<S: Simd>() {
    let of = Float::<S>::from;
    assert_eq!([of(0.0).exp()[0], of(-1e30).exp()[0], of(1.0).ln()[0]], [1.0, 0.0, 0.0]);
    assert_eq!(of(0.0).atan2(of(0.0))[0], 0.0);
    assert!(of(1e30).exp()[0].is_finite());
    assert!([of(0.0).ln(), of(-1.0).ln_1p()].iter().all(|it| (it[0] + 88.0).abs() < 0.1));
}
