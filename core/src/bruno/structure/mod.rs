//! Listing, moving and deleting.
