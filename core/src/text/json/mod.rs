//! Byte-preserving JSON.
