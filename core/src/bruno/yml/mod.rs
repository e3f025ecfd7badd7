//! The OpenCollection YAML format.
