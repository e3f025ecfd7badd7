//! The `.bru` format.
