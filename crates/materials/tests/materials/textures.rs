use std::sync::Arc;

use rayshoal_materials::{
    Bitmap, Channel, Filter, ImageTexture, Material, MaterialContext, MaterialTable, Relief,
    Substance, Texels, Texture, Wrap,
};
use rayshoal_math::lanes::{Float, Simd, UInt};
use rayshoal_math::{Color, test_every_level};

use crate::subject::assert_near;

test_every_level!(each_lane_reads_its_own_texture, texels_that_are_cut_out_leave_no_fringe);

fn texture(width: u32, height: u32, texels: Texels, channel: Channel) -> ImageTexture {
    ImageTexture::new(Bitmap { width, height, texels }, channel)
}

/// 1 and 2 in the top row, and 3 and 4 below.
fn four() -> ImageTexture {
    texture(2, 2, Texels::Floats([1.0, 2.0, 3.0, 4.0].map(|it| [it; 4]).into()), Channel::Color)
}

#[test]
fn a_picture_starts_at_its_bottom_left_blends_and_repeats() {
    let mut moved = four();
    (moved.factor, moved.scale, moved.offset) = (0.5.into(), [2.0, -1.0], [0.25, 0.0]);
    for (texture, uv, expected) in [
        (four(), [0.25, 0.25], 3.0),
        (four(), [0.75, 0.75], 2.0),
        (four(), [0.375, 0.75], 1.25),
        (four(), [0.0, 0.75], 1.5),
        (four(), [1.0, 1.0], 2.5),
        (four(), [-1e-9, 1e-9], 2.5),
        (four(), [-3.25, 7.25], 4.0),
        (four(), [1e30, -1e30], 2.5),
        (moved, [0.25, 0.25], 1.0),
    ] {
        assert_near(Texture::Image(texture).at(uv).r, expected, 1e-6, &format!("{uv:?}"));
    }
    assert_near(Texture::Image(four()).approximate_mean().r, 2.5, 0.01, "the mean");
}

#[test]
fn integers_are_srgb_only_as_colours() {
    for (channel, expected) in [
        (Channel::Color, [0.003_035, 0.502_886, 1.0]),
        (Channel::Data, [10.0 / 255.0, 188.0 / 255.0, 1.0]),
        (Channel::Alpha, [0.2; 3]),
        (Channel::Red, [10.0 / 255.0; 3]),
        (Channel::Green, [188.0 / 255.0; 3]),
        (Channel::Blue, [1.0; 3]),
    ] {
        let levels = [10, 188, 255, 51];
        let shorts = Texels::Shorts(vec![levels.map(|level| u16::from(level) * 257)]);
        for texels in [Texels::Bytes(vec![levels]), shorts] {
            let found = Texture::Image(texture(1, 1, texels, channel)).at([0.3; 2]);
            for (found, expected) in <[f32; 3]>::from(found).into_iter().zip(expected) {
                assert_near(found, expected, 1e-4, &format!("{channel:?}"));
            }
        }
    }
}

#[test]
fn texels_that_are_no_amount_of_light_are_made_harmless() {
    let texels = Texels::Floats(vec![[f32::NAN, -1.0, f32::INFINITY, 1.0]]);
    let color = Texture::Image(texture(1, 1, texels, Channel::Color)).at([0.5; 2]);
    assert!(color.r == 0.0 && color.g == 0.0 && color.b.is_finite(), "{color:?}");
}

#[test]
fn a_checker_goes_on_through_zero() {
    let checker = Texture::Checker { colors: [Color::BLACK, Color::WHITE], scale: 2.0 };
    let row = [-0.7, -0.2, 0.2, 0.7].map(|u| checker.at([u, 0.2]).r);
    assert_eq!((row, checker.at([0.2, -0.2]).r), ([0.0, 1.0, 0.0, 1.0], 1.0));
}

#[test]
fn bumps_tilt_the_normal_downhill() {
    let texels = (0..64).map(|i| [0.01 * (i % 8) as f32 + 0.03 * (i / 8) as f32; 4]).collect();
    let map = texture(8, 8, Texels::Floats(texels), Channel::Data);
    let normal = Relief::Bumps { map, strength: 320.0 }.normal([0.5; 2]);
    assert!((normal - [-0.1, 0.3, 1.0].into()).mag() < 1e-5, "{normal:?}");
}

#[test]
fn the_same_heights_tilt_alike_at_any_resolution() {
    for width in [32, 256, 2048] {
        let level = |x: u32| [((x as f32 + 0.5) / width as f32 * 65535.0).round() as u16; 4];
        let map = texture(width, 1, Texels::Shorts((0..width).map(level).collect()), Channel::Data);
        let relief = Relief::Bumps { map, strength: 64.0 };
        for step in 10..90 {
            assert_near(
                -relief.normal([step as f32 / 100.0, 0.5]).x,
                0.25,
                0.01,
                &format!("{width}"),
            );
        }
    }
}

#[test]
fn wrap_modes_and_filters() {
    use {Filter::*, Wrap::*};
    for (wrap, filter, uv, expected) in [
        ([Clamp; 2], Bilinear, [1.0, 1.0], 2.0),
        ([Clamp; 2], Bilinear, [-7.25, -1e30], 3.0),
        ([Clamp; 2], Bilinear, [0.375, 9.0], 1.25),
        ([Mirror; 2], Bilinear, [1.25, -0.25], 4.0),
        ([Mirror; 2], Bilinear, [2.0, 1.0], 1.0),
        ([Repeat, Clamp], Bilinear, [1.0, 1.25], 1.5),
        ([Repeat; 2], Nearest, [1.49, 0.51], 1.0),
        ([Repeat; 2], Nearest, [-1e-9, 0.49], 4.0),
        ([Clamp; 2], Nearest, [5.0, -5.0], 4.0),
    ] {
        let mut texture = four();
        (texture.wrap, texture.filter) = (wrap, filter);
        assert_near(Texture::Image(texture).at(uv).r, expected, 1e-6, &format!("{wrap:?} {uv:?}"));
    }
}

fn texels_that_are_cut_out_leave_no_fringe<S: Simd>() {
    let leaf =
        |channel| Texture::Image(texture(2, 1, Texels::Bytes(vec![[0; 4], [255; 4]]), channel));
    let mut material = Material::from(Substance::Diffuse { albedo: leaf(Channel::Color) });
    material.opacity = leaf(Channel::Alpha);
    let mut table = MaterialTable::default();
    let material = table.add(&Arc::new(material)).into();
    let uv = [Float::<S>::from_fn(|lane| 0.3 + 0.05 * lane as f32), 0.5.into()];
    let found = table.base_color(&MaterialContext { material, uv });
    (0..S::LANES).for_each(|lane| assert_near(found.g[lane], 1.0, 1e-6, "the leaf"));
}

fn each_lane_reads_its_own_texture<S: Simd>() {
    let mut dim = four();
    dim.factor = 0.3.into();
    let textures = [
        0.25.into(),
        Texture::Image(dim),
        Texture::Checker { colors: [0.1.into(), 0.9.into()], scale: 3.0 },
    ];
    let mut table = MaterialTable::default();
    for albedo in textures.clone() {
        table.add(&Arc::new(Substance::Diffuse { albedo }.into()));
    }
    let uv = [0.17, 0.29].map(|step| Float::<S>::from_fn(|lane| step * lane as f32));
    let found =
        table.base_color(&MaterialContext { material: UInt::from_fn(|lane| lane as u32 % 3), uv });
    for lane in 0..S::LANES {
        // An albedo is cut off at 1.
        assert_eq!(found.g[lane], textures[lane % 3].at(uv.map(|it| it[lane])).g.min(1.0));
    }
}
