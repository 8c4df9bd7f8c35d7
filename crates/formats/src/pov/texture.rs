//! POV-Ray's colours, pigments and finishes.

use rayshoal_materials::{Material, Phong, Substance};
use rayshoal_math::Color;

use super::tokens::Tokens;
use crate::Error;

/// A colour, and the share of light that filters through it.
pub fn color(tokens: &mut Tokens) -> Result<(Color, f32), Error> {
    if matches!(tokens.peek(), "color" | "colour") {
        tokens.next()?;
    }
    let word = tokens.peek();
    match word {
        "rgb" | "rgbf" => _ = tokens.next()?,
        "<" => {}
        _ => return Err(tokens.unexpected(word, "rgb or rgbf")),
    }
    // POV-Ray takes a fourth number as the filter, even after `rgb`.
    let [r, g, b, filter] = if word == "rgbf" || tokens.peek() == "<" {
        tokens.numbers()?
    } else {
        let [r, g, b] = tokens.numbers()?;
        [r, g, b, 0.0]
    };
    Ok((Color::new(r as f32, g as f32, b as f32), filter as f32))
}

/// An object's `pigment` and `finish`.
#[derive(Clone, Copy)]
pub struct Texture {
    pigment: Color,
    filter: f32,
    ambient: f32,
    diffuse: f32,
    specular: f32,
    roughness: f32,
    reflection: f32,
    refraction: f32,
    ior: f32,
}

impl Default for Texture {
    fn default() -> Self {
        Self {
            pigment: Color::BLACK,
            filter: 0.0,
            ambient: 0.1,
            diffuse: 0.6,
            specular: 0.0,
            roughness: 0.05,
            reflection: 0.0,
            refraction: 1.0,
            ior: 1.0,
        }
    }
}

impl Texture {
    pub fn read_pigment(&mut self, tokens: &mut Tokens) -> Result<(), Error> {
        (self.pigment, self.filter) = color(tokens)?;
        Ok(())
    }

    pub fn read_finish(&mut self, tokens: &mut Tokens) -> Result<(), Error> {
        while let Some(word) = tokens.item()? {
            let field = match word {
                "ambient" => &mut self.ambient,
                "diffuse" => &mut self.diffuse,
                "specular" => &mut self.specular,
                "roughness" => &mut self.roughness,
                "reflection" => &mut self.reflection,
                "refraction" => &mut self.refraction,
                "ior" => &mut self.ior,
                _ => {
                    let expected =
                        "ambient, diffuse, specular, roughness, reflection, refraction, ior or `}`";
                    return Err(tokens.unexpected(word, expected));
                }
            };
            *field = tokens.number()? as f32;
        }
        Ok(())
    }

    /// Equal for equal textures.
    pub fn key(&self) -> [u32; 11] {
        let Self {
            filter, ambient, diffuse, specular, roughness, reflection, refraction, ior, ..
        } = *self;
        let Color { r, g, b } = self.pigment;
        [r, g, b, filter, ambient, diffuse, specular, roughness, reflection, refraction, ior]
            .map(f32::to_bits)
    }

    pub fn is_filter(&self) -> bool {
        self.pigment * self.filter != Color::BLACK
    }

    pub fn material(&self) -> Material {
        let passed = self.pigment * self.filter;
        let surface = self.pigment * (1.0 - passed.max_channel()).max(0.0);
        let mut phong = Phong::default();
        phong.diffuse = (surface * self.diffuse).into();
        phong.specular = self.specular.into();
        // POV-Ray leaves a roughness of 0 as the exponent.
        phong.shininess = if self.roughness == 0.0 { 0.0 } else { self.roughness.recip() };
        phong.reflection = self.reflection.into();
        phong.ambient = Some(surface * self.ambient);
        if self.is_filter() {
            (phong.transmission, phong.filter) =
                (self.refraction.min(1.0).into(), Some(passed * self.refraction.max(1.0)));
        }
        phong.ior = self.ior;
        Substance::Phong(phong).into()
    }
}
