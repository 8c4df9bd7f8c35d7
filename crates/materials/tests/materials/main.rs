//! BSDFs against the laws that they must obey, and Fresnel terms and textures against known values.

#[path = "../../../math/tests/math/chi_square.rs"]
mod chi_square;
mod formulas;
mod laws;
mod subject;
mod textures;
