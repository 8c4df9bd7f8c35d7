//! Scenes for rayshoal: their description, their file readers and their render-ready form.

pub mod description;
pub mod read;
