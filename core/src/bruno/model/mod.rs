//! The item model.
