#![no_main]

#[path = "../survive.rs"]
mod survive;

libfuzzer_sys::fuzz_target!(|file: &[u8]| survive::survive(file));
