use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2};

use rayshoal_math::lanes::{Float, Simd};
use rayshoal_math::{test_every_level, warp};

use crate::chi_square::{SIGNIFICANCE, p_value, p_value_of_directions};

test_every_level!(
    flat_warps_are_uniform,
    directions_fit_their_pdfs,
    a_wrong_pdf_is_caught,
    narrow_lobes_keep_their_width
);

fn flat_warps_are_uniform<S: Simd>() {
    let disc = p_value::<S>(&|[u, v, _]| warp::disc([u, v]).map(|it| it * 0.5 + 0.5), &|[x, y]| {
        ((x - 0.5).squared() + (y - 0.5).squared()).lt(0.25).or_zero((4.0 * FRAC_1_PI).into())
    });
    let triangle = p_value::<S>(&|[u, v, _]| warp::triangle([u, v]), &|[x, y]| {
        (x + y).lt(1.0).or_zero(2.0.into())
    });
    assert!(disc > SIGNIFICANCE && triangle > SIGNIFICANCE, "{disc}, {triangle}");
}

fn directions_fit_their_pdfs<S: Simd>() {
    let p = p_value_of_directions::<S>(&|[u, v, _]| warp::cosine_hemisphere([u, v]), &|w| {
        warp::cosine_pdf(w.z)
    });
    assert!(p > SIGNIFICANCE, "cosine: {p}");
    // Their rims lie between cells, where a grid can integrate them.
    for height in [1.0 - FRAC_1_SQRT_2, 1.0, 2.0].map(Float::<S>::from) {
        let p = p_value_of_directions(&|[u, v, _]| warp::cap([u, v], height), &|w| {
            w.z.ge(1.0 - height).or_zero(warp::cap_pdf(height))
        });
        assert!(p > SIGNIFICANCE, "cap of {}: {p}", height[0]);
    }
    for n in [0.0, 1.0, 7.5, 200.0].map(Float::<S>::from) {
        let p = p_value_of_directions(&|[u, v, _]| warp::cosine_power([u, v], n), &|w| {
            warp::cosine_power_pdf(w, n)
        });
        assert!(p > SIGNIFICANCE, "power of {}: {p}", n[0]);
    }
}

fn a_wrong_pdf_is_caught<S: Simd>() {
    let p = p_value_of_directions::<S>(&|[u, v, _]| warp::cosine_hemisphere([u, v]), &|w| {
        warp::cosine_power_pdf(w, 1.1.into())
    });
    assert!(p < SIGNIFICANCE, "{p}");
}

/// These are too narrow for any grid. The point below is half way out on the disc.
fn narrow_lobes_keep_their_width<S: Simd>() {
    let u = [0.75, 0.5].map(Float::<S>::from);
    for n in [1e4, 1e8] {
        let w = warp::cosine_power(u, n.into());
        assert!((w.x[0] / (-2.0 * 0.75_f32.ln() / n).sqrt() - 1.0).abs() < 1e-3, "{w:?}");
        assert!((warp::cosine_to_the(w, n.into())[0] - 0.75).abs() < 1e-3);
        assert!((warp::cap(u, (1.0 / n).into()).x[0] / (0.5 / n).sqrt() - 1.0).abs() < 1e-3);
    }
}
