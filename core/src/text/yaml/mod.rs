//! Byte-preserving YAML.
