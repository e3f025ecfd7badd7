#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| brukit_core::fuzzing::bru_editor(input));
