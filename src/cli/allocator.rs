//! Fixes when glibc's allocator hands memory back to the kernel.
//!
//! Left alone, it follows the largest block that it has freed. After small reviews it then keeps too little,
//! and each large page faults its memory in again. After huge ones it keeps so much that a burst comes close
//! to the chart's memory limit.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// A block of 2 MiB or more goes back at once, and each thread keeps 4 MiB of smaller ones.
const SETTINGS: [(&str, &str); 2] = [("MALLOC_MMAP_THRESHOLD_", "2097152"), ("MALLOC_TRIM_THRESHOLD_", "4194304")];

/// Our own, since glibc removes its variables from a process that has been given capabilities.
const IS_SET: &str = "AGENTUI_ALLOCATOR_IS_SET";

/// Safe code can reach those settings only through the environment, so this starts the process again in place.
/// Where that fails, the process goes on as it is.
pub fn restart_with_settings() {
    if cfg!(target_env = "gnu")
        && env::var_os(IS_SET).is_none()
        && let Ok(program) = env::current_exe()
    {
        let unset = SETTINGS.into_iter().filter(|(name, _)| env::var_os(name).is_none());
        let _ = Command::new(program).args(env::args_os().skip(1)).envs(unset).env(IS_SET, "1").exec();
    }
}
