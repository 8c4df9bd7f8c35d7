//! What a render says when it has ended.

use std::time::Duration;

use anyhow::Result;
use rayshoal::integrators::Statistics;
use serde_json::json;

use super::job::Job;
use super::plan::Plan;
use crate::messages::{self, count, describe_film};

/// The times of this run alone, without those of any run that it resumes.
pub struct Summary {
    pub loading: Duration,
    pub rendering: Duration,
}

impl Summary {
    pub fn print(&self, plan: &Plan, job: &Job) -> Result<()> {
        let (render, level) = (job.session.render(), plan.flags.simd_level());
        let Statistics { paths, rays, shadow_rays, invalid_samples, .. } = job.session.statistics();
        let (least, most) = render.film.samples().into_inner();
        if invalid_samples > 0 {
            let invalid = count(invalid_samples, "sample");
            messages::warning(format!("{invalid} overflowed, and had to be left out"));
        }
        if least == 0 {
            messages::warning("some pixels are empty: the render stopped before it reached them");
        }
        if plan.denoiser.is_some() && render.denoised.is_none() {
            messages::warning("the picture is not denoised, as the render was stopped");
        }

        let seconds = job.started.elapsed().as_secs_f64();
        let threads = rayon::current_num_threads();
        let rate = paths as f64 / self.rendering.as_secs_f64().max(1e-9);
        plan.note(format!(
            "{}: {}, {seconds:.2} s, {:.1} M paths/s ({}, {})",
            plan.outputs.names(),
            describe_film(&render.film),
            rate / 1e6,
            count(threads, "thread"),
            level,
        ));
        if let Some(file) = plan.checkpoint.as_ref().filter(|_| !render.record.finished) {
            let by = plan.stop.signal_name().map_or(String::new(), |name| format!(" by {name}"));
            let path = file.path.display();
            plan.note(format!("Stopped early{by}. Add --resume to go on from {path}"));
        }
        if !plan.flags.stats {
            return Ok(());
        }
        messages::print(json!({
            "width": render.film.width(),
            "height": render.film.height(),
            "samples": least,
            "most_samples": most,
            "finished": render.record.finished,
            "seed": plan.flags.seed,
            "threads": threads,
            "simd": level.name(),
            "paths": paths,
            "rays": rays,
            "shadow_rays": shadow_rays,
            "invalid_samples": invalid_samples,
            "load_seconds": self.loading.as_secs_f64(),
            "render_seconds": self.rendering.as_secs_f64(),
            "seconds": seconds,
            "paths_per_second": rate,
        }))
    }
}
