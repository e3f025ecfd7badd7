//! Several changes as one.
