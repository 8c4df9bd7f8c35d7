//! The subset of POV-Ray's scene language that graphics courses use, as POV-Ray 3.7 takes it.

mod camera;
mod texture;
mod tokens;

use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::Arc;

use camera::View;
use rayshoal_film::Gamma;
use rayshoal_materials::Material;
use rayshoal_math::{Color, DVec3, Transform};
use texture::Texture;
use tokens::Tokens;

use crate::assets::Assets;
use crate::error::Error;
use crate::source::Source;
use crate::warning::Warning;
use rayshoal_scene::check::{At, Checked, Step};
use rayshoal_scene::description::{
    Description, Flaw, ImageSettings, Integrator, Light, Object, PointLight, Shape, Sky,
    WhittedOptions,
};

/// POV-Ray's `max_trace_level` of 5 counts the camera's ray too.
const DEPTH: u32 = 4;

pub(crate) fn read(
    source: &Source,
    right_handed: bool,
    assets: &Assets,
) -> Result<Description, Error> {
    let mut parser = Parser {
        source,
        assets,
        scene: Description::default(),
        left_handed: true,
        materials: HashMap::new(),
        keywords: Vec::new(),
    };
    parser.set_view(&View::default()).expect("the default camera is sound");
    let mut tokens = Tokens::new(source)?;
    while !tokens.peek().is_empty() {
        parser.statement(&mut tokens)?;
    }
    if parser.keywords.is_empty() {
        return Err(tokens.error(tokens.peek(), "the file ends with no objects"));
    }
    let Parser { mut scene, left_handed, keywords, .. } = parser;
    scene.check().map_err(|mut flaw| match flaw.place[..] {
        // The line stands in for `objects[i]`.
        [_, Step::Index(object), ..] => {
            flaw.place.drain(..2);
            source.error(keywords[object], flaw)
        }
        _ => source.error(&source.text[..0], flaw),
    })?;
    if left_handed && !right_handed {
        mirror(&mut scene);
    }
    face_the_camera(&mut scene);
    let mut options = WhittedOptions::default();
    (options.depth, options.ambient) = (DEPTH, Color::WHITE);
    scene.integrator = Integrator::Whitted(options);
    Ok(scene)
}

struct Parser<'a> {
    source: &'a Source,
    assets: &'a Assets,
    scene: Description,
    left_handed: bool,
    materials: HashMap<[u32; 11], Arc<Material>>,
    /// The word that starts each object, for errors to point at.
    keywords: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn statement(&mut self, tokens: &mut Tokens<'a>) -> Result<(), Error> {
        let keyword = tokens.next()?;
        let checked = match keyword {
            "camera" => self.set_view(&tokens.block(View::read)?),
            "background" => {
                let (color, _) = tokens.block(texture::color)?;
                self.scene.sky = Sky::Color(color);
                self.scene.sky.check()
            }
            "light_source" => {
                let light = tokens.block(|tokens| self.light(tokens))?;
                self.scene.lights.push(light);
                light.check()
            }
            "sphere" | "plane" | "box" | "triangle" => {
                let object = tokens.block(|tokens| self.object(keyword, tokens))?;
                self.scene.objects.push(object);
                self.keywords.push(keyword);
                Ok(())
            }
            _ => {
                let expected = "camera, light_source, background, sphere, plane, box or triangle";
                return Err(tokens.unexpected(keyword, expected));
            }
        };
        checked.at(keyword).map_err(|flaw: Flaw| tokens.error(keyword, flaw))
    }

    fn set_view(&mut self, view: &View) -> Checked {
        let camera = view.camera()?;
        let (default, image) = (ImageSettings::default(), &mut self.scene.image);
        let width = f64::from(default.height) * camera.aspect.unwrap_or(1.0);
        image.width = (width.round() as u32).clamp(1, 4 * default.width);
        image.samples = 1;
        // Without `assumed_gamma`, POV-Ray writes its sums as they are.
        image.look.gamma = Gamma::Power(1.0);
        self.scene.camera = camera;
        self.left_handed = view.is_left_handed();
        Ok(())
    }

    fn light(&self, tokens: &mut Tokens) -> Result<Light, Error> {
        let mut position = tokens.vector()?;
        let (color, _) = texture::color(tokens)?;
        while let Some(word) = tokens.item()? {
            position = self.transform(word, tokens, "")?.point(position);
        }
        // POV-Ray's diffuse term has no division by pi.
        let mut light = PointLight::new(position, color * PI);
        light.falloff = false;
        Ok(Light::Point(light))
    }

    fn object(&mut self, keyword: &str, tokens: &mut Tokens) -> Result<Object, Error> {
        let first = tokens.vector()?;
        let shape = match keyword {
            "sphere" => Shape::sphere(first, tokens.number()?.abs()),
            "plane" => {
                let along = if first == DVec3::zero() { first } else { first.normalized() };
                Shape::plane(along * tokens.number()?, first)
            }
            "box" => Shape::cuboid(first, tokens.vector()?),
            _ => Shape::triangle(first, tokens.vector()?, tokens.vector()?),
        };
        let (mut texture, mut transform) = (Texture::default(), Transform::IDENTITY);
        while let Some(word) = tokens.item()? {
            match word {
                "pigment" => tokens.block(|tokens| texture.read_pigment(tokens))?,
                "finish" => tokens.block(|tokens| texture.read_finish(tokens))?,
                _ => {
                    transform = transform.then(self.transform(word, tokens, "pigment, finish, ")?)
                }
            }
        }
        // Rays enter and leave a material, and in POV-Ray each object has an inside of its own.
        let material = match texture.is_filter() {
            true => texture.material().into(),
            false => self
                .materials
                .entry(texture.key())
                .or_insert_with(|| texture.material().into())
                .clone(),
        };
        Ok(Object::new(shape, Some(material)).transformed(transform))
    }

    /// The transform that `word` starts. `others` lists what else might have stood there.
    fn transform(&self, word: &str, tokens: &mut Tokens, others: &str) -> Result<Transform, Error> {
        match word {
            "translate" => Ok(Transform::translate(tokens.vector()?)),
            "rotate" => {
                let turns = Transform::IDENTITY.linear.cols.into_iter().zip(tokens.numbers::<3>()?);
                let turns = turns.filter(|&(_, degrees)| degrees != 0.0);
                let turns = turns.map(|(axis, degrees)| Transform::rotate(axis, degrees));
                Ok(turns.fold(Transform::IDENTITY, Transform::then))
            }
            "scale" => {
                let factors = tokens.numbers::<3>()?;
                if factors.contains(&0.0) {
                    self.assets.warn(Warning::ZeroScale { path: self.source.path.clone() });
                }
                Ok(Transform::scale(factors.map(|factor| if factor == 0.0 { 1.0 } else { factor })))
            }
            _ => Err(tokens.unexpected(word, &format!("{others}scale, rotate, translate or `}}`"))),
        }
    }
}

/// Turns the triangles that refract, so that the camera is never taken to be inside one.
fn face_the_camera(scene: &mut Description) {
    for Object { shape, transform, material, .. } in &mut scene.objects {
        if let Shape::Triangle { a, b, c } = shape
            && material.as_ref().is_some_and(|it| it.refracts())
            && transform
                .normal((*b - *a).cross(*c - *a))
                .dot(scene.camera.eye - transform.point(*a))
                < 0.0
        {
            std::mem::swap(b, c);
        }
    }
}

/// Negates x throughout, so that a right-handed camera sees what a left-handed one did.
fn mirror(scene: &mut Description) {
    let flip = Transform::scale([-1.0, 1.0, 1.0]);
    let camera = &mut scene.camera;
    for point in [&mut camera.eye, &mut camera.look_at].into_iter().chain(&mut camera.up) {
        point.x = -point.x;
    }
    for light in &mut scene.lights {
        let Light::Point(light) = light else { unreachable!("the subset has no other light") };
        light.position.x = -light.position.x;
    }
    // Shapes are mirrored in place, so that one with no transform still has none.
    for Object { shape, transform, .. } in &mut scene.objects {
        *transform = flip.then(*transform).then(flip);
        *shape = match *shape {
            Shape::Sphere { center, radius } => Shape::sphere(flip.point(center), radius),
            Shape::Plane { point, normal } => Shape::plane(flip.point(point), flip.point(normal)),
            Shape::Box { min, max } => Shape::cuboid(flip.point(min), flip.point(max)),
            Shape::Triangle { a, b, c } => {
                Shape::triangle(flip.point(a), flip.point(c), flip.point(b))
            }
            _ => unreachable!("the subset has no other shape"),
        };
    }
}
