//! The Model Context Protocol over stdio, on rmcp.

mod admission;
mod handler;
mod repair;
mod roots;
mod stdio;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

pub(crate) use handler::describe;

use crate::catalogue::{Dispatcher, Product};

/// Answers requests until standard input ends.
pub(crate) async fn serve<P: Product>(dispatcher: Arc<Dispatcher<P>>) -> Result<(), String> {
    let (input, output, flusher) = stdio::connect().map_err(|error| error.to_string())?;
    let admission = admission::Admission::new(output.unread_bytes(), input.has_ended());
    // Boxed, so that rmcp's service loop is compiled once and not for each product.
    let handler = handler::Handler::new(dispatcher, admission).into_dyn();
    let outcome = match handler.serve(AsyncRwTransport::new_server(input, output)).await {
        Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
        // A client that leaves before its first request has done nothing wrong.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        // The error would quote the message, and with it any secret in its arguments.
        Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
            Err("The client did not start with a handshake.".into())
        }
        Err(error) => Err(error.to_string()),
    };
    flusher.finish().await;
    outcome
}

/// A call that panicked must not take the later ones with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
