//! The light transport algorithms and the parallel render loop of rayshoal.
