//! Text in, edit, exactly this text out.
