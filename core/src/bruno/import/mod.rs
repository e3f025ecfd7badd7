//! Requests from curl commands and OpenAPI.
