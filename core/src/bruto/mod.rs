//! Bruto task boards.
