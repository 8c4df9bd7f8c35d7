//! `rayshoal render`.
//!
//! The flags become a [`Plan`], the scene becomes a [`Job`], and a [`Session`] carries that out.

mod checkpoint;
mod job;
mod layers;
mod plan;
mod progress;
mod resume;
mod session;
mod stop;
mod summary;

use std::mem::ManuallyDrop;

use anyhow::{Context, Result, ensure};
pub use job::Job;
pub use plan::Plan;
use rayshoal::film::Render;
pub use resume::load;
pub use session::Session;

use crate::flags::RenderFlags;
use crate::{messages, preview};

pub fn run(flags: &RenderFlags) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads.map_or(0, usize::from));
    // This thread renders too, unless the window needs it.
    let pool = if flags.preview { pool } else { pool.use_current_thread() };
    pool.build_global().context("cannot start the threads")?;
    if let Some(pixel) = flags.pixel {
        return print_path(flags, pixel);
    }

    let plan = Plan::new(flags)?;
    if flags.preview {
        preview::run(&plan)?;
    } else {
        let (job, render) = load(&plan)?;
        render_once(&plan, job, render)?;
    }
    plan.stop.pass_on_signal()
}

/// Renders to the end, and writes the files.
pub fn render_once(plan: &Plan, job: Job, render: Render) -> Result<()> {
    // The process ends after this, and the system frees memory faster than destructors do.
    let job = ManuallyDrop::new(job);
    let mut session = ManuallyDrop::new(Session::new(plan, &job, render));
    while session.advance(None, || false) {}
    session.finish()
}

fn print_path(flags: &RenderFlags, [x, y]: [u32; 2]) -> Result<()> {
    let job = Job::prepare(flags, None)?;
    let [width, height] = job.record.size;
    ensure!(x < width && y < height, "--pixel {x},{y} is outside a picture of {width}x{height}");
    messages::print(job.renderer().log([x, y], flags.path.unwrap_or(0)))
}
