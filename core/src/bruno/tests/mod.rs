//! Tests that cross the floors.

mod patching;
