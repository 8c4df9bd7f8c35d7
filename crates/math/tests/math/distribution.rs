use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Float, Simd, UInt};
use rayshoal_math::{Random, test_every_level};

test_every_level!(picks_match_a_walk_along_the_list, a_list_of_zeros_is_uniform);

fn picks_match_a_walk_along_the_list<S: Simd>() {
    let mut random = Random::new(1);
    for length in [1, 2, 3, 4, 5, 16, 17, 64, 100] {
        let mut weights: Vec<_> = (0..3 * length).map(|_| random.below(3) as f32).collect();
        weights.chunks_mut(length).for_each(|list| list[length / 2] += 1.0);
        let lists = Distributions::new(&weights, length);
        for (number, list) in (0..).zip(weights.chunks(length)) {
            let (total, mut before) = (list.iter().sum::<f32>(), 0.0);
            for (index, &weight) in (0..).zip(list) {
                let chance = lists.chance::<S>(number.into(), index.into())[0];
                assert!((chance - weight / total).abs() < 1e-6);
                if weight > 0.0 {
                    let rest = Float::<S>::from_fn(|_| random.between(0.01, 0.99));
                    let pick = lists.sample(number.into(), (rest * weight + before) / total);
                    assert!((pick.index.eq(index) & pick.chance.eq(chance)).all());
                    assert!((pick.rest - rest).abs().lt(1e-4).all());
                }
                before += weight;
            }
        }
    }
}

fn a_list_of_zeros_is_uniform<S: Simd>() {
    let lanes = UInt::<S>::lane_numbers();
    let pick = Distributions::new(&[0.0; 16], 16).sample(0.into(), (lanes.to_float() + 0.5) / 16.0);
    assert!((pick.index.eq(lanes) & pick.chance.eq(1.0 / 16.0)).all());
}
