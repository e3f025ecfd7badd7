//! What a WebSocket or gRPC request cannot be sent with.

use super::{Effect, Review, login};
use crate::bruno::model::view::{Auth, Login};

pub(super) fn review(review: &mut Review<'_>) {
    let item = review.item();
    if let Some((name, _)) = item.grpc_scripts().next() {
        let message = "bru 4.0 cannot run the scripts of a gRPC request, so it is sent without them and their \
                       tests. Use bru 4.3 or newer.";
        review.report(Effect::OldCli, review.own, &format!("/request/script/{name}"), message);
    }
    let Some((layer, auth)) = review.chain.auth() else { return };
    let message = if matches!(auth.mode(), "awsv4" | "digest" | "ntlm" | "oauth1" | "akamai-edgegrid") {
        format!(
            "The {} auth works for HTTP alone. Give a WebSocket or gRPC request another auth, or none.",
            auth.mode()
        )
    } else if item.is_grpc() && goes_into_query(auth) {
        "A gRPC call has no query that could take its login. Have that sent as a header.".to_owned()
    } else {
        return login::review(review);
    };
    review.report(Effect::NoLogin, layer, login::MODE, message);
}

fn goes_into_query(auth: Auth<'_>) -> bool {
    matches!(auth.login(), Some(Login::KeyInQuery { .. })) || auth.setting("tokenPlacement") == "url"
}
