//! Light transport against known answers: formulas, other ways to the same mean, and Mitsuba 3.

mod aovs;
mod area_lights;
mod check;
mod files;
mod filters;
mod furnace;
mod glass;
mod guiding;
mod lamps;
mod light_paths;
mod materials;
mod one_mean;
mod pictures;
mod render_loop;
mod setup;
mod shading_normals;
mod sky;
mod surfaces;
