//! The floating-point mode that Embree's manual asks for.

/// Runs `work` with x86's flush-to-zero and denormals-are-zero modes on.
///
/// # Safety
///
/// Rust assumes the default modes, so `work` must leave floating-point arithmetic to foreign code.
pub unsafe fn flushing_denormals(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::asm;
        const FLUSH_TO_ZERO: u32 = 1 << 15;
        const DENORMALS_ARE_ZERO: u32 = 1 << 6;
        let mut before = 0_u32;
        // SAFETY: each instruction is given the address of a `u32`, and the caller vouches for
        // what runs until the modes are restored.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) &mut before, options(nostack));
            let flushing = before | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO;
            asm!("ldmxcsr [{}]", in(reg) &flushing, options(nostack));
            work();
            asm!("ldmxcsr [{}]", in(reg) &before, options(nostack));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    work();
}
