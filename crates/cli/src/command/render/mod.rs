//! `rayshoal render`.
//!
//! The flags become a [`Plan`], the scene becomes a [`job::Job`], and a [`run::Run`] carries that out.

mod checkpoint;
mod job;
mod plan;
mod preview;
mod progress;
mod resume;
mod run;
mod save;
mod stop;
mod summary;

use anyhow::{Context, Result, ensure};
use job::Input;
use plan::Plan;

use crate::flags::RenderFlags;
use crate::messages;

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
        run::to_the_end(&plan, resume::load(&plan)?)?;
    }
    plan.stop.pass_on_signal()
}

fn print_path(flags: &RenderFlags, [x, y]: [u32; 2]) -> Result<()> {
    let job = Input::read(flags)?.job(None)?;
    let [width, height] = job.size();
    ensure!(x < width && y < height, "--pixel {x},{y} is outside a picture of {width}x{height}");
    messages::print(job.session.renderer().log([x, y], flags.path.unwrap_or(0)))
}
