//! Fast, watertight ray queries on meshes, analytic shapes and instances.
