//! A collection's relation to an API description: the requests that are generated from it
//! ([`generate`]), the record of that ([`lock`]), which request stands for which operation ([`links`]),
//! and the three-way merge of a request with what the description says now ([`merge`]).

pub(crate) mod generate;
pub(crate) mod inert;
pub(crate) mod links;
pub(crate) mod lock;
mod login;
pub(crate) mod matcher;
pub(crate) mod merge;
pub(crate) mod names;
mod parts;
pub(crate) mod placeholders;
pub(crate) mod print;
mod urls;
