//! From the text of one flag to its value.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use rayshoal::film::{ToneMap, check_size};
use rayshoal::formats::Up;
use rayshoal::materials::Filter;
use rayshoal::math::{Color, DVec3};
use rayshoal::scene::description::{MAX_SAMPLES, Sampler};

type Parsed<T> = Result<T, &'static str>;

/// What `--sky` names.
#[derive(Clone, Debug)]
pub enum SkyChoice {
    Color(Color),
    Map(PathBuf),
}

fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let numbers = text.split(separators).map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<T>>>()?.try_into().ok()
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = list(text, &['x', 'X']);
    let [width, height] = sides.ok_or("expected a width and a height, such as 1280x720")?;
    check_size(width, height).map_err(|error| error.to_string())?;
    Ok([width as u32, height as u32])
}

pub fn pixel(text: &str) -> Parsed<[u32; 2]> {
    list(text, &[',']).ok_or("expected a column and a row, counted from 0,0 at the top left")
}

pub fn point(text: &str) -> Parsed<DVec3> {
    list::<f64, 3>(text, &[',']).map(DVec3::from).ok_or("expected three numbers, such as 0,1.5,-4")
}

pub fn color(text: &str) -> Parsed<Color> {
    let color = list::<f32, 3>(text, &[',']).map(Color::from);
    color
        .or(text.parse().ok().map(Color::grey))
        .ok_or("expected a grey, or R,G,B: 0.5 or 1,0.8,0.6")
}

pub fn orbit(text: &str) -> Parsed<[f64; 2]> {
    let angles = list(text, &[',']).or(text.parse().ok().map(|right| [right, 0.0]));
    let finite = |angles: &[f64; 2]| angles.iter().all(|angle| angle.is_finite());
    angles.filter(finite).ok_or("expected degrees to the right, and perhaps up: 45 or 45,20")
}

pub fn positive(text: &str) -> Parsed<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above 0")
}

pub fn stops(text: &str) -> Parsed<f32> {
    text.parse()
        .ok()
        .filter(|stops: &f32| stops.is_finite())
        .ok_or("expected a number, such as -1.5")
}

pub fn crease(text: &str) -> Parsed<f32> {
    let degrees = text.parse().ok().filter(|degrees| (0.0..=180.0).contains(degrees));
    degrees.ok_or("expected degrees from 0 (flat) to 180 (smooth all over)")
}

/// A bare number is in seconds.
pub fn duration(text: &str) -> Parsed<Duration> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    duration.filter(|time| !time.is_zero()).ok_or("expected a time above 0: 90s, 5m or 1h30m")
}

pub fn samples() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_SAMPLES))
}

pub fn sky() -> impl TypedValueParser<Value = SkyChoice> {
    PathBufValueParser::new().map(|path| match path.to_str().map(color) {
        Some(Ok(color)) => SkyChoice::Color(color),
        _ => SkyChoice::Map(path),
    })
}

pub fn up() -> impl TypedValueParser<Value = Up> {
    one_of([
        ("x", Up::X),
        ("y", Up::Y),
        ("z", Up::Z),
        ("-x", Up::NegativeX),
        ("-y", Up::NegativeY),
        ("-z", Up::NegativeZ),
    ])
}

pub fn filter() -> impl TypedValueParser<Value = Filter> {
    one_of([("bilinear", Filter::Bilinear), ("nearest", Filter::Nearest)])
}

pub fn sampler() -> impl TypedValueParser<Value = Sampler> {
    one_of([("sobol", Sampler::Sobol), ("independent", Sampler::Independent)])
}

pub fn switch() -> impl TypedValueParser<Value = bool> {
    one_of([("on", true), ("off", false)])
}

pub fn tonemap() -> impl TypedValueParser<Value = ToneMap> {
    one_of(ToneMap::ALL.map(|map| (map.name(), map)))
}

/// Unlike a plain function, this lets the help and the completions list the names.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |given| {
        choices.iter().find(|(name, _)| *name == given).expect("clap lets no other name through").1
    })
}
