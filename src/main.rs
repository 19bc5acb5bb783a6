#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Freed memory goes back after this many milliseconds. The default lets bursts pile up.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 10);
    sealpost::cli::main()
}
