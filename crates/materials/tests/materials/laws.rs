//! What every BSDF must obey.

use rayshoal_materials::{Fresnel, LobeFlags, Phong, ShadingNormals, Substance, TransportMode};
use rayshoal_math::lanes::{Simd, Vector};
use rayshoal_math::{Color, Random, test_every_level};

use crate::chi_square::{SIGNIFICANCE, p_value_of_directions};
use crate::subject::{Subject, assert_near, glass, principled, view};

test_every_level!(
    samples_fit_the_pdf,
    a_normal_map_is_sampled_as_it_is_evaluated,
    a_weight_is_the_value_over_the_pdf,
    nothing_gains_energy,
    light_can_go_either_way,
    a_sample_is_of_one_stated_lobe,
    radiance_and_importance_are_adjoint,
);

/// Its red is 1, which leaves no room to gain energy unseen.
const ORANGE: Color = Color::new(1.0, 0.5, 0.1);

fn phong(shininess: f32, delta: f32) -> Substance {
    let mut phong = Phong::default();
    (phong.diffuse, phong.specular, phong.shininess) = (ORANGE.into(), 0.6.into(), shininess);
    (phong.reflection, phong.transmission) = (delta.into(), delta.into());
    Substance::Phong(phong)
}

fn rough_metal(exponent: f32) -> Substance {
    Substance::RoughMetal { f0: ORANGE.into(), exponent }
}

/// Those whose lobes a grid can resolve, each with its ratio of indices.
fn broad() -> Vec<(Substance, f32)> {
    vec![
        (Substance::Diffuse { albedo: ORANGE.into() }, 1.0),
        (rough_metal(0.0), 1.0),
        (rough_metal(50.0), 1.0),
        (phong(20.0, 0.0), 1.0),
        (phong(3.0, 0.3), 1.5),
        (principled(ORANGE, 0.0, 0.0), 1.0),
        (principled(ORANGE, 0.0, 0.35), 1.0),
        (principled(ORANGE, 0.5, 1.0), 1.0),
        (principled(ORANGE, 1.0, 0.4), 1.0),
        (glass(Fresnel::Exact, 0.5), 1.5),
        (glass(Fresnel::Exact, 0.5), 1.0 / 1.5),
        (glass(Fresnel::Schlick, 1.0), 1.33),
        (glass(Fresnel::Schlick, 0.6), 1.0 / 2.4),
    ]
}

fn narrow() -> Vec<(Substance, f32)> {
    let mut all = vec![
        (Substance::Mirror { albedo: ORANGE.into() }, 1.0),
        (Substance::Metal { f0: ORANGE.into() }, 1.0),
    ];
    for exponent in [1e4, 1e8, 1e9] {
        all.extend([(rough_metal(exponent), 1.0), (phong(exponent, 0.3), 1.0 / 1.5)]);
    }
    for roughness in [0.0, 1e-6, 0.0101, 0.05, 0.11, 0.15] {
        all.extend([0.0, 1.0].map(|metallic| (principled(ORANGE, metallic, roughness), 1.0)));
        all.extend(
            [0.01, 0.7, 1.0, 1.002, 100.0].map(|eta| (glass(Fresnel::Exact, roughness), eta)),
        );
    }
    all
}

fn subjects<S: Simd>(list: Vec<(Substance, f32)>) -> impl Iterator<Item = Subject<S>> {
    list.into_iter().map(|(substance, eta)| Subject::new(&substance, eta))
}

fn samples_fit_the_pdf<S: Simd>() {
    for subject in subjects::<S>(broad()) {
        for cos in [0.95, 0.3] {
            let wo = view(cos);
            let draw = |u| {
                let sample = subject.sample(wo, u);
                (sample.lobe.has(LobeFlags::NON_DELTA) & sample.weight.is_lit()).or_zero(sample.wi)
            };
            let p = p_value_of_directions(&draw, &|wi| subject.eval(wo, wi).pdf);
            assert!(p > SIGNIFICANCE, "{p} at cosine {cos}, for {}", subject.name);
        }
    }
}

/// Light sampling goes by `eval`, so that must know of every direction that `sample` gives.
fn a_normal_map_is_sampled_as_it_is_evaluated<S: Simd>() {
    const COUNT: usize = 1 << 17;
    let (diffuse, plastic) =
        (Substance::Diffuse { albedo: ORANGE.into() }, principled(ORANGE, 0.3, 0.6));
    for mut subject in
        subjects::<S>(vec![(diffuse, 1.0), (plastic, 1.0), (glass(Fresnel::Exact, 0.7), 1.5)])
    {
        subject.incidence.mode = TransportMode::Radiance;
        let (smooth, tilted) = (view(1.0), Vector::new(0.3, 0.7, 0.6).normalized());
        subject.incidence.shading = Some(ShadingNormals { smooth, tilted });
        let wo = view(0.8);
        let draw = |u| {
            let sample = subject.sample(wo, u);
            sample.weight.is_lit().or_zero(sample.wi)
        };
        let p = p_value_of_directions(&draw, &|wi| subject.eval(wo, wi).pdf);
        assert!(p > SIGNIFICANCE, "{p} for {}", subject.name);

        let (mut sampled, mut evaluated) = (0.0, 0.0);
        for sample in subject.samples(wo, COUNT) {
            let at = subject.eval(wo, sample.wi);
            for lane in (sample.weight.is_lit() & sample.pdf.gt(1e-3)).lanes() {
                assert_near(sample.pdf[lane], at.pdf[lane], 1e-2, &subject.name);
                sampled += sample.weight.r[lane];
                evaluated += at.value.r[lane] / at.pdf[lane];
            }
        }
        assert_near(sampled, evaluated, 5e-3, &subject.name);
    }
}

fn a_weight_is_the_value_over_the_pdf<S: Simd>() {
    for subject in subjects::<S>(broad()) {
        for wo in [1.0, 0.6, 0.05].map(view) {
            let mut compared = 0;
            for sample in subject.samples(wo, 512) {
                let at = subject.eval(wo, sample.wi);
                let is_non_delta = sample.lobe.has(LobeFlags::NON_DELTA);
                for lane in (is_non_delta & sample.pdf.gt(1e-3) & sample.weight.is_lit()).lanes() {
                    assert_near(sample.pdf[lane], at.pdf[lane], 2e-3, &subject.name);
                    let expected = at.value.g[lane] / at.pdf[lane];
                    assert_near(sample.weight.g[lane], expected, 1e-4, &subject.name);
                    compared += 1;
                }
            }
            assert!(compared > 50, "only {compared} non-delta samples, for {}", subject.name);
        }
    }
}

fn nothing_gains_energy<S: Simd>() {
    const COUNT: usize = 1 << 14;
    for subject in subjects::<S>([broad(), narrow()].concat()) {
        for cos in [1.0, 0.5, 0.1, 0.01, 1e-3, 1e-7] {
            let (mut mean, mut mean_square) = (0.0, 0.0);
            for sample in subject.samples(view(cos), COUNT) {
                for lane in 0..S::LANES {
                    let (weight, pdf) = (f64::from(sample.weight.r[lane]), sample.pdf[lane]);
                    assert!(weight >= 0.0 && pdf.is_finite(), "{sample:?} for {}", subject.name);
                    mean += weight / COUNT as f64;
                    mean_square += weight * weight / COUNT as f64;
                }
            }
            let noise = ((mean_square - mean * mean).max(0.0) / COUNT as f64).sqrt();
            assert!(mean <= 1.001 + 4.0 * noise, "{mean} at cosine {cos}, for {}", subject.name);
        }
    }
}

/// Reflection is reciprocal, and refraction is but for the square of the ratio of indices.
fn light_can_go_either_way<S: Simd>() {
    let mut random = Random::new(2);
    for (substance, eta) in broad() {
        let [near, far] = [eta, 1.0 / eta].map(|eta| Subject::<S>::new(&substance, eta));
        for _ in 0..500 {
            let [wo, wi] = [(); 2].map(|()| Vector::<S>::from(random.direction()));
            let wo = wo.flip_by(wo.z);
            let there = near.eval(wo, wi);
            let (back, scale) = match wi.z[0] > 0.0 {
                true => (near.eval(wi, wo), 1.0),
                false => (far.eval(-wi, -wo), eta * eta),
            };
            let [f, f_back] = [there.value.g[0] / wi.z[0].abs(), back.value.g[0] * scale / wo.z[0]];
            assert_near(f + 1e-3, f_back + 1e-3, 2e-3, &near.name);
            assert_near(there.reverse_pdf[0] + 1e-3, back.pdf[0] + 1e-3, 2e-3, &near.name);
        }
    }
}

fn a_sample_is_of_one_stated_lobe<S: Simd>() {
    let single = || (0..32).filter_map(|bit| LobeFlags::from_bits(1 << bit));
    for subject in subjects::<S>([broad(), narrow()].concat()) {
        let (wo, mut seen) = (view(0.6), 0);
        let (possible, stated) = subject.lobes(wo);
        assert!(!stated.has(!possible).any(), "{}", subject.name);
        for sample in subject.samples(wo, 256) {
            for lane in sample.weight.is_lit().lanes() {
                let has = |flags| sample.lobe.has(flags).lanes().any(|it| it == lane);
                let lobes: Vec<_> = single().filter(|&lobe| has(lobe)).collect();
                assert!(
                    lobes.len() == 1 && stated.has(lobes[0]).all(),
                    "{lobes:?} of {}",
                    subject.name
                );
                let crosses = sample.wi.z[lane] < 0.0;
                assert_eq!(has(LobeFlags::TRANSMISSION), crosses, "{}", subject.name);
                assert_eq!(sample.eta[lane], if crosses { subject.incidence.eta[0] } else { 1.0 });
                assert!(!has(LobeFlags::DELTA) || (0.0..=1.0).contains(&sample.pdf[lane]));
                seen += 1;
            }
        }
        assert!(seen > 50, "only {seen} samples, for {}", subject.name);
    }
}

/// Over the cosines to the true normal, both modes see one BSDF with its directions swapped.
fn radiance_and_importance_are_adjoint<S: Simd>() {
    let (mut random, mut lit) = (Random::new(3), 0);
    let tilted = Vector::<S>::new(0.3, 0.1, 1.0).normalized();
    let diffuse = Substance::Diffuse { albedo: ORANGE.into() };
    for (substance, eta, shading_normal) in
        [(diffuse, 1.0, tilted), (glass(Fresnel::Exact, 0.5), 1.5, view(1.0))]
    {
        let [mut near, mut far, mut camera] =
            [eta, 1.0 / eta, eta].map(|eta| Subject::<S>::new(&substance, eta));
        for subject in [&mut near, &mut far, &mut camera] {
            subject.incidence.shading =
                Some(ShadingNormals { smooth: shading_normal, tilted: shading_normal });
        }
        camera.incidence.mode = TransportMode::Radiance;
        for _ in 0..500 {
            let [wo, wi] = [(); 2].map(|()| Vector::<S>::from(random.direction()));
            let wo = wo.flip_by(wo.z);
            // A path from behind the shading normal still scatters, though no light comes from there.
            if wo.dot(shading_normal)[0] < 0.01 || wi.flip_by(wi.z).dot(shading_normal)[0] < 0.01 {
                continue;
            }
            let radiance = camera.eval(wo, wi).value.g[0] / wi.z[0].abs();
            let importance = if wi.z[0] > 0.0 { near.eval(wi, wo) } else { far.eval(-wi, -wo) };
            assert_near(radiance + 1e-3, importance.value.g[0] / wo.z[0] + 1e-3, 2e-3, &near.name);
            lit += u32::from(radiance > 0.0);
        }
    }
    assert!(lit > 300, "only {lit} pairs carry light");
}
